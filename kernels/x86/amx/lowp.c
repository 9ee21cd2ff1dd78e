// The sums take the same terms for the zero points as in kernels/simd/gemm/lowp_product.c. A window
// is copied into one row of a, unless it is a pixel that can be read in place.
#include "kernels/x86/amx/lowp.h"

#if defined(HAS_AMX_KERNELS)
#include "kernels/common/convolution_views.h"
#include "kernels/common/correlation.h"
#include "kernels/simd/gemm/lowp_output.h"
#include "kernels/simd/gemm/lowp_product.h"
#include "kernels/simd/gemm/lowp_weights.h"

// A large b is packed so many rows at a time, since the prefetchers can follow that many.
enum { ROWS_PACKED_TOGETHER = 16 };

// A matrix is a run of output pixels of one group, which lie evenly spaced in dst.
typedef struct {
    const LowpInput *input;
    const WeightedLayer *layer;
    AssayShape out;   // logical, with the channels of one group
    int pixels, runs; // in a run, and the runs in each group
    int depth;
    int b_zero_point;
    LowpOutput output;
} Lowp;

static int group_depth(const ConvolutionLayer *op) {
    return window_taps(&op->window) * op->layer.weights.shape.channels;
}

bool amx_lowp_pays(const ConvolutionLayer *op) {
    const AssayShape out = assay_logical_shape(&op->layer.dst);
    const int64_t pixels = (int64_t)out.width * out.height * out.batches;
    // Copying so small a window takes longer than the vector units take to multiply it.
    if (!is_pointwise(&op->window) && group_depth(op) < VECTOR_BYTES)
        return false;
    return amx_pays(pixels, (int64_t)group_depth(op) * out.channels / op->groups);
}

// Whether one step leads from each pixel to the next, through all rows and images.
static bool is_evenly_spaced(AssaySteps steps, AssayShape shape) {
    return (shape.height == 1 || steps.y == shape.width * steps.x) &&
           (shape.batches == 1 || steps.n == (ptrdiff_t)shape.width * shape.height * steps.x);
}

// The output pixel of a row of a. Its z is the group.
static AssayPoint place_of(const Lowp *lowp, int matrix, int row) {
    const AssayShape out = lowp->out;
    const int pixel = matrix % lowp->runs * lowp->pixels + row;
    return (AssayPoint){pixel % out.width, pixel / out.width % out.height, matrix / lowp->runs,
                        pixel / out.width / out.height};
}

static AmxPlaces locate(const void *context, int matrix) {
    const Lowp *lowp = context;
    const LowpInput *input = lowp->input;
    const AssayTensor *dst = &lowp->layer->dst;
    const AssayPoint at = place_of(lowp, matrix, 0);
    const bool is_plain =
        input->is_pointwise && (lowp->runs > 1 || is_evenly_spaced(input->steps, lowp->out));
    return (AmxPlaces){
        {is_plain ? (uint8_t *)lowp_input_window(input, at) : NULL, input->steps.x},
        {assay_address(dst, (AssayPoint){at.z * lowp->out.channels, at.x, at.y, at.n}),
         dst->stride * assay_types[dst->type].size}};
}

// What follows the window in the row is multiplied by zeros, so it may be anything.
SPECIALISED void copy_window(uint8_t *row, const uint8_t *window, Stretches stretches) {
    const ptrdiff_t whole = stretches.length & -VECTOR_BYTES;
    const int rest = stretches.length % VECTOR_BYTES;
    for (int i = 0; i < stretches.count; i++, row += stretches.length) {
        const uint8_t *from = window + stretches.offsets[i];
        for (ptrdiff_t done = 0; done < whole; done += VECTOR_BYTES) {
            vu8 bytes = u8_load(from + done);
            __asm__("" : "+v"(bytes)); // stops GCC from calling memcpy(), which is slow to start
            u8_store(row + done, bytes);
        }
        if (rest > 0)
            bytes_store(row + whole, rest, bytes_load(from + whole, rest));
    }
}

// Bytes are summed as unsigned, in whole vectors. The term fills the vector after those.
static void add_row_term(const Lowp *lowp, uint8_t *row) {
    const uint8_t flip = unsigned_flip(lowp->layer->type);
    vu32 sums = {0};
    int done = 0;
    for (; done < lowp->depth; done += VECTOR_BYTES)
        sums += u32_fold_bytes(bytes_load(row + done, lowp->depth - done) ^ flip);
    const uint32_t sum = u32_total(sums) - flip * (uint32_t)done;
    const uint32_t zeros = (uint32_t)lowp->depth * (uint32_t)lowp->input->zero_point;
    u32_store((uint32_t *)(row + done), (vu32){0} + (uint32_t)lowp->b_zero_point * (zeros - sum));
}

static void pack_a(const void *context, AmxLines rows, AmxRows to) {
    const Lowp *lowp = context;
    const Stretches stretches = lowp->input->stretches;
    const ptrdiff_t step = lowp->input->steps.x;
    for (int i = 0; i < rows.count;) {
        const AssayPoint at = place_of(lowp, rows.matrix, rows.first + i);
        const uint8_t *window = lowp_input_window(lowp->input, at);
        const int end = assay_min(rows.count, i + lowp->out.width - at.x);
        for (; i < end; i++, window += step)
            copy_window(to.data + i * to.stride, window, stretches);
    }
    for (int i = 0; lowp->b_zero_point != 0 && i < rows.count; i++)
        add_row_term(lowp, to.data + i * to.stride);
}

// Zips stay within segments, so the rows' lanes are first put where the zips will take them from.
SPECIALISED void store_quad(uint8_t *to, ptrdiff_t strip_bytes, vu8 rows[QUAD],
                            vu32 totals[LOWP_VECTORS]) {
#pragma GCC unroll 4
    for (int i = 0; i < QUAD; i++)
        rows[i] = restore_order(4, rows[i]);
#pragma GCC unroll 4
    for (int j = 0; j < LOWP_VECTORS; j++) {
        const vu8 quads = segments_zip(2, segments_zip(1, rows[0], rows[1], j / 2),
                                       segments_zip(1, rows[2], rows[3], j / 2), j % 2);
        u8_store(to + j * strip_bytes, quads);
        totals[j] = u32_add_quads(totals[j], u8_splat(1), quads);
    }
}

static vu32 load_bias(const WeightedLayer *layer, int first, int count) {
    if (!layer->has_bias || count <= 0)
        return (vu32){0};
    return (vu32)bytes_load((const uint32_t *)layer->bias.data + first, count * AMX_LANE);
}

// Packs some of the depth of one panel, and adds its share to the column terms.
static void pack_quads(const Lowp *lowp, AmxLines columns, AssayRange depth, uint8_t *panel) {
    const AssayTensor *weights = &lowp->layer->weights;
    const int output = columns.matrix * lowp->out.channels + columns.first;
    const ptrdiff_t strip_bytes = amx_strip_bytes(lowp->depth);
    const ptrdiff_t stride = weights->plane_stride;
    const uint8_t flip = signed_flip(weights->type);
    vu32 totals[LOWP_VECTORS] = {0};
    vu8 rows[QUAD];
    int k = depth.first;
    // The rows of a plain matrix need no search.
    const int plain =
        weights->batch_stride == 1 ? assay_min(weights->shape.channels, depth.end) : 0;
    for (const uint8_t *from = (const uint8_t *)weights->data + output; k + QUAD <= plain;
         k += QUAD) {
#pragma GCC unroll 4
        for (int i = 0; i < QUAD; i++)
            rows[i] = bytes_load(from + (k + i) * stride, columns.count) ^ flip;
        store_quad(panel + k * REGISTER_COLUMNS, strip_bytes, rows, totals);
    }
    for (; k < depth.end; k += QUAD) {
        for (int i = 0; i < QUAD; i++)
            rows[i] = k + i < lowp->depth ? row_of_b(weights, k + i, output, columns.count) ^ flip
                                          : u8_splat(0);
        store_quad(panel + k * REGISTER_COLUMNS, strip_bytes, rows, totals);
    }
#pragma GCC unroll 4
    for (int j = 0; j < LOWP_VECTORS; j++) {
        uint32_t *terms = (uint32_t *)(panel + (j + 1) * strip_bytes - VECTOR_BYTES);
        const vu32 earlier = depth.first > 0 ? u32_load(terms)
                                             : load_bias(lowp->layer, output + j * S32_LANES,
                                                         columns.count - j * S32_LANES);
        u32_store(terms, earlier - totals[j] * (uint32_t)lowp->input->zero_point);
    }
}

static void pack_b(const void *context, AmxLines columns, uint8_t *to) {
    const Lowp *lowp = context;
    const int depth = amx_padded_depth(lowp->depth);
    const int together =
        columns.count > PANEL_COLUMNS && depth > 4 * VECTOR_BYTES ? ROWS_PACKED_TOGETHER : depth;
    for (int k = 0; k < depth; k += together)
        for (int x = 0; x < columns.count; x += PANEL_COLUMNS) {
            const int count = assay_min(columns.count - x, PANEL_COLUMNS);
            pack_quads(lowp, (AmxLines){columns.matrix, columns.first + x, count},
                       (AssayRange){k, k + together},
                       to + x / REGISTER_COLUMNS * amx_strip_bytes(depth));
        }
}

static void finish_sums(const void *context, const AmxSums *sums, int first, int end) {
    (void)context;
    const vu32 left = (vu32)u8_load(sums->terms[0]);
    const vu32 right = (vu32)u8_load(sums->terms[1]);
    const AmxRows dst = sums->dst;
    const int bytes = sums->columns * AMX_LANE;
    for (int i = first; i < end; i++)
        bytes_store_two(dst.data + i * dst.stride, bytes,
                        (vu8)((vu32)u8_load(sums->values[i][0]) + left),
                        (vu8)((vu32)u8_load(sums->values[i][1]) + right));
}

// Two rows make up the four vectors that are requantised together.
SPECIALISED void finish_bytes(LowpMethod method, const Lowp *lowp, const AmxSums *sums, int first,
                              int end) {
    const LowpOutput output = lowp->output;
    const StripScales *scales = &output.strips[lowp->layer->is_per_channel ? sums->tile : 0];
    const vu32 terms[] = {(vu32)u8_load(sums->terms[0]), (vu32)u8_load(sums->terms[1])};
    const AmxRows dst = sums->dst;
    const __mmask32 lanes = UINT32_MAX >> (AMX_COLUMNS - sums->columns);
    for (int i = first; i < end; i += 2) {
        vs32 four[LOWP_VECTORS];
#pragma GCC unroll 4
        for (int j = 0; j < LOWP_VECTORS; j++)
            four[j] = (vs32)((vu32)u8_load(sums->values[i + j / 2][j % 2]) + terms[j % 2]);
        const __m512i bytes =
            (__m512i)restore_order(4, requantise_row(method, &output, scales, four));
        uint8_t *to = dst.data + i * dst.stride;
        _mm256_mask_storeu_epi8(to, lanes, _mm512_castsi512_si256(bytes));
        if (i + 1 < end)
            _mm256_mask_storeu_epi8(to + dst.stride, lanes, _mm512_extracti64x4_epi64(bytes, 1));
    }
}

static void finish_requantised(const void *context, const AmxSums *sums, int first, int end) {
    const Lowp *lowp = context;
    const LowpMethod method = lowp->output.strips[sums->tile].method;
    if (method == SCALE_IN_REALS)
        finish_bytes(SCALE_IN_REALS, lowp, sums, first, end);
    else if (method == SCALE_BY_LANES)
        finish_bytes(SCALE_BY_LANES, lowp, sums, first, end);
    else
        finish_bytes(SCALE_ALIKE, lowp, sums, first, end);
}

const AmxPlan *amx_lowp_prepare(AssayCall *call, const LowpInput *input) {
    const ConvolutionLayer *op = input->op;
    const WeightedLayer *layer = &op->layer;
    const bool holds_sums = layer->dst.type == ASSAY_S32;
    Lowp *lowp = assay_keep(call, sizeof *lowp);
    *lowp = (Lowp){input, layer, assay_logical_shape(&layer->dst), .depth = group_depth(op),
                   .b_zero_point = signed_zero_point(&layer->weights)};
    lowp->out.channels /= op->groups;
    const int pixels = assay_rows(layer->dst.shape);
    lowp->pixels =
        is_evenly_spaced(assay_logical_steps(&layer->dst), lowp->out) ? pixels : lowp->out.width;
    lowp->runs = pixels / lowp->pixels;
    if (!holds_sums)
        lowp->output = *PER_ISA(lowp_output_prepare)(call, op, AMX_COLUMNS);
    const AmxMethod method = {.type = layer->type == ASSAY_QASYMM8 ? AMX_UNSIGNED : AMX_SIGNED,
                              .depth = lowp->depth,
                              .result_size = assay_types[layer->dst.type].size,
                              .has_row_terms = lowp->b_zero_point != 0,
                              .are_sums_results =
                                  holds_sums && input->zero_point == 0 && !layer->has_bias,
                              .finish = holds_sums ? finish_sums : finish_requantised,
                              .context = lowp};
    const AmxProduct product = {method,
                                .matrices = op->groups * lowp->runs,
                                .matrices_per_b = lowp->runs,
                                .rows = lowp->pixels,
                                .columns = lowp->out.channels,
                                .is_b_constant = layer->weights.constant,
                                .locate = locate,
                                .pack_a = pack_a,
                                .pack_b = pack_b};
    return amx_prepare(call, &product);
}

static void prepare_gemm_lowp(AssayCall *call) {
    const ConvolutionLayer layer = gemm_lowp_as_convolution(call->args);
    PER_ISA(lowp_product_prepare)(call, &layer, LOWP_AMX);
}

static void prepare_convolution(AssayCall *call) {
    PER_ISA(lowp_product_prepare)(call, call->args, LOWP_AMX);
}

#define ROW                                                                   \
    PER_ISA(lowp_product_run), .features = AMX_LOWP_FEATURES,                 \
                               .tile = {AMX_COLUMNS, AMX_ROWS, VECTOR_BYTES}, \
                               .block = {PANEL_COLUMNS, REGISTER_ROWS}

ASSAY_KERNELS({"GEMMLowp", BACKEND, "amx", prepare_gemm_lowp, ROW},
              {"ConvolutionLayer", BACKEND, "amx", prepare_convolution, ROW,
               .supports = QUANTISED_LAYERS})
#endif
