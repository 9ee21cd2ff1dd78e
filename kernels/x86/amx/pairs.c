// TDPBF16PS rounds each sum to the nearest F32, and takes subnormal numbers as zero, just as the
// vector instruction does. So this kernel has the usual bound.
#include "kernels/x86/amx/pairs.h"

#if defined(HAS_AMX_KERNELS)
#include "kernels/simd/gemm/pair_packing.h"
#include "kernels/simd/pixels.h"

enum { ELEMENT = sizeof(uint16_t) };

bool amx_pairs_pay(const Gemm *op) {
    return amx_pays(op->m, (int64_t)op->n * op->k * ELEMENT);
}

static AmxPlaces locate(const void *context, int matrix) {
    const Gemm *op = context;
    const AssayPoint corner = {.n = matrix};
    return (AmxPlaces){
        {op->transposes_a ? NULL : assay_address(&op->a, corner), op->a.stride * ELEMENT},
        {assay_address(&op->dst, corner), op->dst.stride * ELEMENT}};
}

// Both operands are padded with zeros, since zero times infinity would not be zero.
static void pack_a(const void *context, AmxLines rows, AmxRows to) {
    const Gemm *op = context;
    PER_ISA(pair_pack_a)
    (op, (AssayPoint){rows.first, .n = rows.matrix}, rows.count,
     (Panel){(float *)to.data, to.stride / AMX_LANE});
    const int filled = assay_round_up(op->k * ELEMENT, AMX_LANE);
    const int spare = amx_padded_depth(filled) - filled;
    for (int i = 0; spare > 0 && i < rows.count; i++)
        bytes_store(to.data + i * to.stride + filled, spare, u8_splat(0));
}

static void pack_b(const void *context, AmxLines columns, uint8_t *to) {
    const Gemm *op = context;
    const int pairs = assay_ceil_div(op->k, 2);
    const ptrdiff_t strip_bytes = amx_strip_bytes(op->k * ELEMENT);
    if (!op->transposes_b)
        PER_ISA(pair_zip_rows)
    (&op->b, (AssayPoint){columns.first, .n = columns.matrix}, columns.count, pairs,
     (Panel){(float *)to, REGISTER_COLUMNS}, strip_bytes / AMX_LANE);
    for (int x = 0; x < columns.count; x += REGISTER_COLUMNS, to += strip_bytes) {
        if (op->transposes_b)
            PER_ISA(pair_pack_b)
        (op, (AssayPoint){columns.first + x, .n = columns.matrix},
         assay_min(columns.count - x, REGISTER_COLUMNS), (Panel){(float *)to, REGISTER_COLUMNS});
        for (int pair = pairs; pair < amx_padded_depth(op->k * ELEMENT) / AMX_LANE; pair++)
            u8_store(to + pair * VECTOR_BYTES, u8_splat(0));
    }
}

// This is assembly so that the compiler uses nothing else that an older CPU lacks.
static inline vu8 round_two(vu8 left, vu8 right) {
    vu8 rounded;
    __asm__ __inline__("vcvtne2ps2bf16 %1, %2, %0" : "=v"(rounded) : "v"(left), "v"(right));
    return rounded;
}

static void finish(const void *context, const AmxSums *sums, int first, int end) {
    (void)context;
    const AmxRows dst = sums->dst;
    const int bytes = sums->columns * ELEMENT;
    for (int i = first; i < end; i++)
        bytes_store(dst.data + i * dst.stride, bytes,
                    round_two(u8_load(sums->values[i][0]), u8_load(sums->values[i][1])));
}

void amx_pairs_prepare(AssayCall *call) {
    const Gemm *op = call->args;
    const AmxProduct product = {
        {AMX_BF16, op->k * ELEMENT, ELEMENT, .finish = finish, .context = op},
        .matrices = op->batches,
        .matrices_per_b = 1,
        .rows = op->m,
        .columns = op->n,
        .is_b_constant = op->constant_b,
        .locate = locate,
        .pack_a = pack_a,
        .pack_b = pack_b};
    assay_note(call, "uses amx_bf16");
    call->state = amx_prepare(call, &product);
}

void amx_pairs_run(const AssayCall *call) {
    amx_run(call, call->state);
}

ASSAY_KERNELS({"MatMul", BACKEND, "amx", amx_pairs_prepare, amx_pairs_run,
               .supports = "DataType == BF16", .features = AMX_PAIR_FEATURES,
               .tile = {AMX_COLUMNS, AMX_ROWS, VECTOR_BYTES / ELEMENT},
               .block = {PANEL_COLUMNS, REGISTER_ROWS}})
#endif
