// The weights are packed beforehand, in one layout for every format. For decoding, each row streams
// them once. For a prefill, they are expanded a part at a time, and multiplied as a MatMul's are.
// The activations are not rounded.
#include "kernels/common/views.h"
#include "kernels/common/weight_groups.h"
#include "kernels/gpu/gemm/gemm.h"
#include "kernels/gpu/groups.h"

#include <math.h>
#include <stdlib.h>

// A work-item takes one group of weights from each of four columns at a time. A work-group takes a
// panel of columns, and has a row of work-items for each of so many slices of the depth.
enum { NARROW_PANEL = 16, SLICES = 32, LEAST_GROUP = 16, DECODED_ROWS = 8 };

// So many expanded weights keep a large GPU busy.
enum { PART_ELEMENTS = 1 << 24, PART_ALIGNMENT = 128 };

// Each tensor has a plane for every `panel` columns, which lie side by side in its rows. Decoding
// is bound by their size, so nothing is much wider than in its format.
//
//   codes    a row for each word of a column, with four or eight codes
//   scales   a row for so many groups as share one
//   counts   a row of bytes for each group, if there are offsets
//
// An offset is minus a scale times a count. If `has_units`, a group's scale is such a product too,
// and the offset's factors are in a second batch of both tensors.
typedef struct {
    Grouping grouping;
    int bits, panel;
    bool has_units;
    const AssayTensor *codes, *scales, *counts;
} Packed;

static Packed choose_packing(const AssayCall *call) {
    const QuantizedMatMul *op = call->args;
    Packed packed = {weight_grouping(op)};
    Grouping *grouping = &packed.grouping;
    packed.bits = grouping->is_wide && !grouping->levels ? 8 : 4;
    // More columns share the activations in local memory, of which a shader has less.
    packed.panel = assay_gpu_info(call).is_gles ? 2 * NARROW_PANEL : NARROW_PANEL;
    packed.has_units = grouping->scale_type == ASSAY_U8;
    if (packed.has_units) {
        grouping->shared = UNIT_GROUPS;
        grouping->scale_type = ASSAY_F16;
    } else if (grouping->has_offsets) {
        grouping->scale_type = op->scale_type;
    }
    // A prefill gains too little from narrow scales to be built for each type.
    if (op->m > DECODED_ROWS)
        grouping->scale_type = ASSAY_F32;
    return packed;
}

// The bits of a word's i-th code. Even codes are in its lower half, and odd ones in its upper. A
// level is kept as its number, whose sign and magnitude lie where the source can best spread them.
static uint32_t placed_code(const Packed *packed, uint8_t code, int i) {
    static const int SIGNS[] = {15, 12, 14, 13}, MAGNITUDES[] = {9, 6, 3, 0};
    const uint8_t *levels = packed->grouping.levels;
    if (!levels)
        return (uint32_t)code << (i % 2 * 16 + i / 2 * packed->bits);
    const uint32_t number = (uint32_t)((const uint8_t *)memchr(levels, code, LEVEL_COUNT) - levels);
    return (number / 8 << SIGNS[i / 2] | number % 8 << MAGNITUDES[i / 2]) << i % 2 * 16;
}

static void pack_group(const Packed *packed, const WeightGroup *group, int column, int number) {
    const Grouping *grouping = &packed->grouping;
    const int in_word = 32 / packed->bits;
    AssayPoint at = {column % packed->panel, number * grouping->size / in_word,
                     column / packed->panel};
    for (int i = 0; i < grouping->size; i += in_word, at.y++) {
        uint32_t word = 0;
        for (int j = 0; j < in_word; j++)
            word |= placed_code(packed, group->codes[i + j], j);
        *(uint32_t *)assay_address(packed->codes, at) = word;
    }
    const float units[] = {group->units[0], -group->units[1]};
    for (at.n = 0; at.n <= packed->has_units; at.n++) {
        at.y = number / grouping->shared;
        assay_set(packed->scales, at, (double)(packed->has_units ? units[at.n] : group->scale));
        at.y = number;
        if (packed->has_units)
            assay_set(packed->counts, at, group->counts[at.n]);
        else if (grouping->has_offsets && group->scale != 0)
            assay_set(packed->counts, at,
                      grouping->zero - round((double)(group->offset / group->scale)));
    }
}

static AssayTensor host_tensor(AssayType type, AssayShape shape, int rows, int batches) {
    AssayTensor tensor =
        assay_tensor(type, (AssayShape){shape.width, rows, shape.channels, batches});
    tensor.data = calloc(assay_bytes(&tensor), 1);
    return tensor;
}

static const AssayTensor *keep(AssayCall *call, const AssayTensor *tensor) {
    return assay_gpu_keep(call, tensor->type, tensor->shape, tensor->data);
}

// `codes` is NULL if that fails.
static Packed pack_weights(AssayCall *call) {
    const QuantizedMatMul *op = call->args;
    Packed packed = choose_packing(call);
    const Grouping grouping = packed.grouping;
    const AssayShape panels = {packed.panel, 1, assay_ceil_div(op->n, packed.panel), 1};
    const int batches = 1 + packed.has_units;
    const AssayTensor codes =
        host_tensor(ASSAY_U32, panels, grouping.count * grouping.size / (32 / packed.bits), 1);
    const AssayTensor scales = host_tensor(
        grouping.scale_type, panels, assay_ceil_div(grouping.count, grouping.shared), batches);
    const AssayTensor counts =
        host_tensor(ASSAY_U8, panels, grouping.has_offsets ? grouping.count : 1, batches);
    if (codes.data && scales.data && counts.data) {
        const Packed on_host = {grouping, packed.bits, packed.panel, packed.has_units,
                                &codes,   &scales,     &counts};
        for (int column = 0; column < op->n; column++)
            for (int number = 0; number < grouping.count; number++) {
                const WeightGroup group = read_weight_group(op, &grouping, column, number);
                pack_group(&on_host, &group, column, number);
            }
        packed.codes = keep(call, &codes);
        packed.scales = keep(call, &scales);
        packed.counts = keep(call, &counts);
    } else {
        assay_skip(call, "there is no memory to pack the weights in");
    }
    free(codes.data);
    free(scales.data);
    free(counts.data);
    return packed;
}

static const AssayTensor *expand_activations(AssayCall *call) {
    const QuantizedMatMul *op = call->args;
    const AssayShape shape = {op->k, op->m, 1, 1};
    const AssayTensor *reals = assay_gpu_scratch(call, ASSAY_F32, shape);
    const AssayLaunch launch = {
        .source = "quantized_mat_mul",
        .entry = "expand_activations",
        .args = {assay_output("dst", reals), assay_input("a", &op->a),
                 assay_flag("is_q8_k", op->activations == ACTIVATIONS_Q8_K)}};
    assay_gpu_launch_rows(call, &launch, shape, QUAD);
    return reals;
}

// A work-item takes `step` weights of a column at a time, which are a group or a part of one.
static AssayLaunch launch_on_weights(const QuantizedMatMul *op, const Packed *packed,
                                     const char *entry, const AssayTensor *dst, int step) {
    const Grouping *grouping = &packed->grouping;
    return (AssayLaunch){
        .source = "quantized_mat_mul",
        .entry = entry,
        .defines = {{"PANEL", packed->panel},
                    {"STEP", step},
                    {"BITS", packed->bits},
                    {"HAS_LEVELS", grouping->levels != NULL},
                    {"HAS_OFFSETS", grouping->has_offsets},
                    {"F32_SCALES", grouping->scale_type == ASSAY_F32},
                    {"BF16_SCALES", grouping->scale_type == ASSAY_BF16}},
        .args = {assay_output("dst", dst),
                 assay_viewed(ASSAY_PACKETS, assay_input("codes", packed->codes)),
                 assay_viewed(grouping->scale_type == ASSAY_F32 ? ASSAY_PACKETS : ASSAY_PAIRS,
                              assay_input("scales", packed->scales)),
                 assay_input("counts", packed->counts), assay_float("zero", (float)grouping->zero),
                 assay_flag("has_units", packed->has_units),
                 assay_int("group_shift", __builtin_ctz((unsigned)(grouping->size / step))),
                 assay_int("sharing_groups", grouping->shared), assay_int("depth", op->k)}};
}

static void plan_decoding(AssayCall *call, const Packed *packed, const AssayTensor *a) {
    const QuantizedMatMul *op = call->args;
    const int group = assay_max(assay_gpu_group(call, SLICES * packed->panel / QUAD), LEAST_GROUP);
    if (!gpu_allows_rounds(call, 0.5 * op->k * packed->panel / group))
        return;
    AssayLaunch launch = launch_on_weights(op, packed, "decode", &op->dst, packed->grouping.size);
    assay_add_arg(&launch, assay_input("a", a));
    assay_add_arg(&launch, assay_int("columns", op->n));
    launch.global[2] = op->m;
    launch.local[0] = group;
    gpu_launch_groups(call, &launch, assay_ceil_div(op->n, packed->panel));
}

static void plan_prefill(AssayCall *call, const Packed *packed, const AssayTensor *a) {
    const QuantizedMatMul *op = call->args;
    const int step = 32 / packed->bits;
    const int depth = packed->grouping.count * packed->grouping.size;
    const int most = assay_max(PART_ELEMENTS / depth / PART_ALIGNMENT * PART_ALIGNMENT, QUAD);
    const int width = assay_min(most, assay_round_up(op->n, QUAD));
    const AssayTensor *expanded =
        assay_gpu_scratch(call, ASSAY_F32, (AssayShape){width, depth, 1, 1});
    for (int x = 0; x < op->n; x += width) {
        const int columns = assay_min(op->n - x, width);
        AssayLaunch launch = launch_on_weights(op, packed, "expand_weights", expanded, step);
        assay_add_arg(&launch, assay_int("first_column", x));
        assay_gpu_launch_rows(call, &launch, (AssayShape){columns, depth / step, 1, 1}, QUAD);
        const Gemm product = {
            op->m,
            columns,
            op->k,
            1,
            .alpha = 1,
            .a = *a,
            .b = view_box(expanded, (AssayPoint){0}, (AssayShape){columns, op->k, 1, 1}),
            .dst = view_box(&op->dst, (AssayPoint){x}, (AssayShape){columns, op->m, 1, 1})};
        gpu_gemm(call, &product);
    }
}

static void plan(AssayCall *call) {
    const QuantizedMatMul *op = call->args;
    const Packed packed = pack_weights(call);
    if (!packed.codes)
        return;
    const AssayTensor *a = has_activation_blocks(op) ? expand_activations(call) : &op->a;
    if (op->m <= DECODED_ROWS)
        plan_decoding(call, &packed, a);
    else
        plan_prefill(call, &packed, a);
}

ASSAY_KERNELS({"QuantizedMatMul", "GPU", "default", plan,
               .tile = {NARROW_PANEL, DECODED_ROWS, LARGE_GROUP},
               .block = {0, 0, SLICES *LARGE_GROUP}})
