// Tiles multiply the bytes as they are. With zero points za and zb, and a depth of K,
//
//   sum (a - za)(b - zb) = sum ab - za sum b - zb (sum a - K za)
//
// so each sum starts from a term for its column and a term for its row. Intermediate sums may wrap,
// since the result fits in 32 bits.
//
// Each tile sums the whole depth. A block of strips of b stays in the L2 cache while it is
// multiplied by all rows of a.
#include "kernels/simd/gemm/lowp_product.h"

#include "kernels/simd/gemm/lowp_input.h"
#include "kernels/simd/gemm/lowp_output.h"
#include "kernels/simd/gemm/lowp_weights.h"
#include "kernels/simd/moves/layouts.h"
#include "kernels/x86/amx/lowp.h"

enum { BLOCK_BYTES = (VECTOR_BYTES == 64 ? 512 : 192) * 1024 };

typedef struct {
    AssayTensor src, dst; // in the caller's layout
    ConvolutionLayer op;  // in NHWC
    LowpInput input;
    AssayShape out; // logical, with the channels of one group
    int b_zero_point;
    int quads;          // in each strip
    int strips, blocks; // in each group
    int tile_rows, band_rows;
    uint8_t *packed;          // each strip holds its column terms, and then its quads
    uint8_t *ones;            // a row of ones, whose product with b sums its columns
    const LowpOutput *output; // NULL if dst holds the sums
#if defined(HAS_AMX_KERNELS)
    const AmxPlan *amx; // if set, it takes the place of all that follows `input`
#endif
} Plan;

// The rows of a that are multiplied by each strip together.
typedef struct {
    LowpTiles tiles;
    ptrdiff_t dst_rows[MAX_BAND_ROWS];       // each row's index in dst, at its group's first column
    vs32 spare[MAX_BAND_ROWS][LOWP_VECTORS]; // for sums that cannot go straight to dst
    ptrdiff_t spare_rows[MAX_BAND_ROWS];
} Band;

static size_t strip_bytes(const Plan *plan) {
    return (size_t)(1 + plan->quads) * STRIP_QUAD_BYTES;
}

// Points the tiles at one packed strip of a group.
static void find_strip(const Plan *plan, int group, int strip, LowpTiles *tiles) {
    const uint8_t *packed =
        plan->packed + (size_t)(group * plan->strips + strip) * strip_bytes(plan);
    tiles->columns = assay_min(plan->out.channels - strip * LOWP_COLUMNS, LOWP_COLUMNS);
    tiles->column_terms = (const uint32_t *)packed;
    tiles->b = packed + STRIP_QUAD_BYTES;
}

static void pack_quads(const Plan *plan, uint8_t *to, int output, int columns) {
    const AssayTensor weights = plan->op.layer.weights;
    const Stretches stretches = plan->input.stretches;
    const uint8_t flip = signed_flip(weights.type);
    for (int stretch = 0; stretch < stretches.count; stretch++)
        for (int done = 0; done < stretches.length; done += QUAD, to += STRIP_QUAD_BYTES) {
            const int k = stretch * stretches.length + done;
            vu8 rows[QUAD];
            for (int i = 0; i < QUAD; i++)
                rows[i] = done + i < stretches.length
                              ? row_of_b(&weights, k + i, output, columns) ^ flip
                              : u8_splat(0);
            PER_ISA(lowp_pack_quad)(plan->input.is_widened, to, rows);
        }
}

static void find_column_terms(const Plan *plan, uint8_t *packed, int output, int columns) {
    static const uint32_t ZEROS[LOWP_COLUMNS];
    const WeightedLayer *layer = &plan->op.layer;
    uint32_t *terms = (uint32_t *)packed;
    const LowpTiles column_sums = {.is_widened = plan->input.is_widened,
                                   .rows = 1,
                                   .columns = LOWP_COLUMNS,
                                   .stretches = {1, plan->quads * QUAD, &(ptrdiff_t){0}},
                                   .a = {plan->ones},
                                   .b = packed + STRIP_QUAD_BYTES,
                                   .ahead = plan->ones,
                                   .column_terms = ZEROS,
                                   .sums = terms,
                                   .sums_rows = &(ptrdiff_t){0}};
    PER_ISA(lowp_tiles)(&column_sums);
    for (int x = 0; x < LOWP_COLUMNS; x++)
        terms[x] *= (uint32_t)-plan->input.zero_point;
    for (int x = 0; layer->has_bias && x < columns; x++)
        terms[x] += ((const uint32_t *)layer->bias.data)[output + x];
}

static void pack_strips(const AssayCall *call, AssayRange strips) {
    const Plan *plan = call->state;
    for (int strip = strips.first; strip < strips.end; strip++) {
        uint8_t *packed = plan->packed + (size_t)strip * strip_bytes(plan);
        const int x = strip % plan->strips * LOWP_COLUMNS;
        const int output = strip / plan->strips * plan->out.channels + x;
        const int columns = assay_min(plan->out.channels - x, LOWP_COLUMNS);
        pack_quads(plan, packed + STRIP_QUAD_BYTES, output, columns);
        find_column_terms(plan, packed, output, columns);
    }
}

static void find_row_terms(const Plan *plan, LowpTiles *tiles) {
    const LowpInput *input = &plan->input;
    const uint32_t depth = (uint32_t)(input->stretches.count * input->stretches.length);
    for (int i = 0; i < tiles->rows; i++)
        tiles->row_terms[i] =
            (uint32_t)plan->b_zero_point *
            (depth * (uint32_t)input->zero_point - PER_ISA(lowp_input_sum)(input, tiles->a[i]));
}

static void multiply_into(Band *band, void *sums, const ptrdiff_t *rows) {
    band->tiles.sums = sums;
    band->tiles.sums_rows = rows;
    PER_ISA(lowp_tiles)(&band->tiles);
}

static void multiply_to_bytes(const Plan *plan, Band *band, int group, int strip) {
    const LowpSums sums = {group * plan->strips + strip,
                           band->tiles.rows,
                           band->tiles.columns,
                           band->spare[0],
                           (uint8_t *)plan->op.layer.dst.data + (ptrdiff_t)strip * LOWP_COLUMNS,
                           band->dst_rows};
    for (int i = 0; i < sums.rows; i++)
        __builtin_prefetch(sums.dst + band->dst_rows[i], 1);
    multiply_into(band, band->spare, band->spare_rows);
    PER_ISA(lowp_output_store)(plan->output, &sums);
}

// `x` is the strip's first column in the group.
static void multiply_to_sums(const WeightedLayer *layer, Band *band, int x) {
    uint32_t *dst = (uint32_t *)layer->dst.data + x;
    const int columns = band->tiles.columns;
    if (columns % S32_LANES == 0) {
        multiply_into(band, dst, band->dst_rows);
        return;
    }
    multiply_into(band, band->spare, band->spare_rows);
    for (int i = 0; i < band->tiles.rows; i++)
        memcpy(dst + band->dst_rows[i], band->spare[i], (size_t)columns * sizeof *dst);
}

// Sets the band's rows to the output pixels from `at` on, whose z is the group. Returns the pixel
// after them.
static AssayPoint find_rows(const Plan *plan, AssayPoint at, Band *restrict band) {
    assert(band->tiles.rows <= MAX_BAND_ROWS);
    const AssayShape out = plan->out;
    const AssayTensor *dst = &plan->op.layer.dst;
    for (int i = 0; i < band->tiles.rows;) {
        const uint8_t *window = lowp_input_window(&plan->input, at);
        const ptrdiff_t index =
            assay_index(dst, (AssayPoint){at.z * out.channels, at.x, at.y, at.n});
        const int count = assay_min(band->tiles.rows - i, out.width - at.x);
        for (int j = 0; j < count; j++, i++) {
            band->tiles.a[i] = window + j * plan->input.steps.x;
            band->dst_rows[i] = index + j * dst->stride;
        }
        at.x += count;
        if (at.x == out.width)
            at = at.y + 1 < out.height ? (AssayPoint){0, at.y + 1, at.z, at.n}
                                       : (AssayPoint){0, 0, at.z, at.n + 1};
    }
    return at;
}

// Multiplies some rows of tiles by one block of strips. Blocks are numbered through all groups.
static void multiply_block(const Plan *plan, int block, AssayRange tile_rows, Band *band) {
    const AssayShape out = plan->out;
    const int group = block / plan->blocks;
    const AssayRange strips = assay_share(plan->strips, block % plan->blocks, plan->blocks);
    const int first = tile_rows.first * LOWP_ROWS;
    const int end = assay_min(tile_rows.end * LOWP_ROWS, out.width * out.height * out.batches);
    AssayPoint at = {first % out.width, first / out.width % out.height, group,
                     first / out.width / out.height};
    LowpTiles *tiles = &band->tiles;
    for (int y = first; y < end; y += tiles->rows) {
        // The last band absorbs a remainder of less than one tile.
        tiles->rows = end - y < plan->band_rows + LOWP_ROWS ? end - y : plan->band_rows;
        at = find_rows(plan, at, band);
        PER_ISA(lowp_input_take)(&plan->input, tile_rows.thread, tiles);
        if (tiles->has_row_terms)
            find_row_terms(plan, tiles);
        for (int strip = strips.first; strip < strips.end; strip++) {
            find_strip(plan, group, strip, tiles);
            if (plan->output)
                multiply_to_bytes(plan, band, group, strip);
            else
                multiply_to_sums(&plan->op.layer, band, strip * LOWP_COLUMNS);
        }
    }
}

// Rows of tiles are numbered through all blocks.
static void multiply_tile_rows(const AssayCall *call, AssayRange range) {
    const Plan *plan = call->state;
    Band band = {{.is_widened = plan->input.is_widened,
                  .stretches = plan->input.stretches,
                  .has_row_terms = plan->b_zero_point != 0}};
    for (ptrdiff_t i = 0; i < MAX_BAND_ROWS; i++)
        band.spare_rows[i] = i * LOWP_COLUMNS;
    for (int done = range.first; done < range.end;) {
        const int first = done % plan->tile_rows;
        const int count = assay_min(plan->tile_rows - first, range.end - done);
        multiply_block(plan, done / plan->tile_rows,
                       (AssayRange){first, first + count, range.thread}, &band);
        done += count;
    }
}

// If there are too few rows to share among the threads, there are more blocks of columns instead.
static int count_blocks(const Plan *plan, int threads) {
    const int fitting = assay_max((int)(BLOCK_BYTES / strip_bytes(plan)), 1);
    const int blocks = assay_ceil_div(plan->strips, fitting);
    if (plan->tile_rows >= 8 * threads)
        return blocks;
    return assay_min(assay_round_up(blocks, threads), plan->strips);
}

// A tall band amortises the cost of each call, while a short one keeps the converted rows in the L1
// cache.
static int count_band_tiles(const Plan *plan) {
    return assay_clamp(plan->strips * 96 / plan->quads, 1, MAX_BAND_TILES - 1);
}

static uint8_t *keep_ones(AssayCall *call, const Plan *plan) {
    const size_t size = (size_t)plan->input.size;
    const size_t bytes = (size_t)plan->quads * QUAD * size;
    uint8_t *ones = assay_keep(call, bytes);
    for (size_t i = 0; i < bytes; i += size)
        ones[i] = 1;
    return ones;
}

static void prepare_vectors(AssayCall *call, Plan *plan, bool dots) {
    const ConvolutionLayer *op = &plan->op;
    const AssayTensor *weights = &op->layer.weights;
    assay_note(call, dots ? "uses " DOT_FEATURE : "widens to 16 bits");
    plan->out = assay_logical_shape(&plan->dst);
    plan->out.channels /= op->groups;
    plan->b_zero_point = signed_zero_point(weights);
    const LowpInput input = PER_ISA(lowp_input_prepare)(
        call, op, dots ? LOWP_FOR_DOTS : LOWP_WIDENED, plan->b_zero_point != 0);
    plan->input = input;
    plan->quads = input.stretches.count * assay_ceil_div(input.stretches.length, QUAD);
    plan->strips = assay_ceil_div(plan->out.channels, LOWP_COLUMNS);
    plan->tile_rows = assay_ceil_div(assay_rows(op->layer.dst.shape), LOWP_ROWS);
    plan->band_rows = LOWP_ROWS * count_band_tiles(plan);
    plan->blocks = count_blocks(plan, call->threads);
    plan->ones = keep_ones(call, plan);
    if (plan->dst.type != ASSAY_S32)
        plan->output = PER_ISA(lowp_output_prepare)(call, op, LOWP_COLUMNS);
    const size_t bytes = (size_t)(op->groups * plan->strips) * strip_bytes(plan);
    plan->packed = weights->constant ? assay_keep(call, bytes) : assay_scratch(call, bytes);
    if (weights->constant)
        assay_parallel(call, op->groups * plan->strips, pack_strips);
}

void PER_ISA(lowp_product_prepare)(AssayCall *call, const ConvolutionLayer *op, LowpUnit unit) {
    assert(is_quantised(op->layer.type));
    assert(op->layer.requantiser.shift >= 0 && op->layer.requantiser.shift <= 31);
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    *plan = (Plan){op->layer.src, op->layer.dst, *op};
    plan->op.layer.src = in_layout(call, &plan->src, ASSAY_NHWC);
    plan->op.layer.dst = in_layout(call, &plan->dst, ASSAY_NHWC);
#if defined(HAS_AMX_KERNELS)
    if (unit == LOWP_AMX ||
        (unit == LOWP_FASTEST && assay_cpu_has(AMX_LOWP_FEATURES) && amx_lowp_pays(op))) {
        assay_note(call, "uses amx_int8");
        plan->input = PER_ISA(lowp_input_prepare)(call, &plan->op, LOWP_AS_STORED, false);
        plan->amx = amx_lowp_prepare(call, &plan->input);
        return;
    }
#endif
    prepare_vectors(call, plan, unit == LOWP_FASTEST && assay_cpu_has(DOT_FEATURE));
}

static void multiply(const AssayCall *call, const Plan *plan) {
#if defined(HAS_AMX_KERNELS)
    if (plan->amx) {
        amx_run(call, plan->amx);
        return;
    }
#endif
    const int groups = plan->op.groups;
    if (!plan->op.layer.weights.constant)
        assay_parallel(call, groups * plan->strips, pack_strips);
    assay_parallel(call, groups * plan->blocks * plan->tile_rows, multiply_tile_rows);
}

void PER_ISA(lowp_product_run)(const AssayCall *call) {
    const Plan *plan = call->state;
    convert_layout(call, &plan->op.layer.src, &plan->src);
    PER_ISA(lowp_input_convert)(call, &plan->input);
    multiply(call, plan);
    convert_layout(call, &plan->dst, &plan->op.layer.dst);
}
