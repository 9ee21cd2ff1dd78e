// Tiles multiply the bytes as they are. With zero points za and zb, and a depth of K,
//
//   sum (a - za)(b - zb) = sum ab - za sum b - zb (sum a - K za)
//
// so each column and each row has a term to start from. Parts may wrap round, since the whole fits.
//
// Each tile sums the whole depth. A block of strips stays in the L2 cache while all rows pass it.
#include "kernels/simd/lowp_product.h"

#include "kernels/simd/channels_last.h"
#include "kernels/simd/lowp_input.h"

enum { BLOCK_BYTES = (VECTOR_BYTES == 64 ? 512 : 192) * 1024 };

typedef struct {
    AssayTensor src, dst; // the caller's
    ConvolutionLayer op;  // with its channels last
    LowpInput input;
    AssayShape out; // logical, with the channels of one group
    int b_zero_point;
    int quads;          // of a strip
    int strips, blocks; // of a group
    int tile_rows;
    uint8_t *packed; // each strip is its columns' terms, and then its quads
    uint8_t *ones;   // a row of a, for summing columns
} Plan;

// For the sums of a tile that cannot go straight to dst.
typedef struct {
    vs32 rows[LOWP_ROWS][LOWP_VECTORS];
} SpareSums;

static size_t strip_bytes(const Plan *plan) {
    return (size_t)(1 + plan->quads) * STRIP_QUAD_BYTES;
}

// Strips are numbered through all groups. This gives the tile one of them.
static void find_strip(const Plan *plan, int group, int strip, LowpTile *tile) {
    const uint8_t *packed =
        plan->packed + (size_t)(group * plan->strips + strip) * strip_bytes(plan);
    tile->columns = assay_min(plan->out.channels - strip * LOWP_COLUMNS, LOWP_COLUMNS);
    tile->column_terms = (const uint32_t *)packed;
    tile->b = packed + STRIP_QUAD_BYTES;
}

// Row k of b, from the column of `output` on. Depth runs over channels first, and then over taps.
static vu8 row_of_b(const AssayTensor *weights, int k, int output, int columns) {
    const AssayShape shape = weights->shape;
    AssayPoint at = {0, 0, k, output};
    if (k >= shape.channels) {
        const int tap = k / shape.channels;
        at = (AssayPoint){tap % shape.width, tap / shape.width, k % shape.channels, output};
    }
    const uint8_t *first = (const uint8_t *)weights->data + assay_index(weights, at);
    if (weights->batch_stride == 1)
        return bytes_load(first, columns);
    uint8_t row[LOWP_COLUMNS] = {0};
    for (int x = 0; x < columns; x++)
        row[x] = first[x * weights->batch_stride];
    return u8_load(row);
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
    PER_ISA(lowp_tile)
    (&(LowpTile){.is_widened = plan->input.is_widened,
                 .rows = 1,
                 .columns = LOWP_COLUMNS,
                 .stretches = {1, plan->quads * QUAD, &(ptrdiff_t){0}},
                 .a = {plan->ones},
                 .b = packed + STRIP_QUAD_BYTES,
                 .column_terms = ZEROS,
                 .sums = {terms}});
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

static void find_row_terms(const Plan *plan, LowpTile *tile) {
    const LowpInput *input = &plan->input;
    const uint32_t depth = (uint32_t)(input->stretches.count * input->stretches.length);
    for (int i = 0; i < tile->rows; i++)
        tile->row_terms[i] =
            (uint32_t)plan->b_zero_point *
            (depth * (uint32_t)input->zero_point - PER_ISA(lowp_input_sum)(input, tile->a[i]));
}

// `rows` holds the index in dst of each row's first column in the group, and x is the tile's.
static void multiply_to_bytes(const WeightedLayer *layer, LowpTile *tile, const ptrdiff_t *rows,
                              int x, SpareSums *spare) {
    uint8_t *dst = (uint8_t *)layer->dst.data + x;
    const int count = tile->rows;
    const int columns = tile->columns;
    for (int i = 0; i < count; i++) {
        tile->sums[i] = (uint32_t *)spare->rows[i];
        __builtin_prefetch(dst + rows[i], 1);
    }
    PER_ISA(lowp_tile)(tile);
    const Requantiser requantiser = layer->requantiser;
    const uint8_t flip = unsigned_flip(layer->type);
    for (int i = 0; i < count; i++)
        bytes_store(dst + rows[i], columns, bytes_requantise(&requantiser, flip, spare->rows[i]));
}

static void multiply_to_sums(const WeightedLayer *layer, LowpTile *tile, const ptrdiff_t *rows,
                             int x, SpareSums *spare) {
    uint32_t *dst = (uint32_t *)layer->dst.data + x;
    const bool is_ragged = tile->columns % S32_LANES != 0;
    for (int i = 0; i < tile->rows; i++)
        tile->sums[i] = is_ragged ? (uint32_t *)spare->rows[i] : dst + rows[i];
    PER_ISA(lowp_tile)(tile);
    for (int i = 0; is_ragged && i < tile->rows; i++)
        memcpy(dst + rows[i], spare->rows[i], (size_t)tile->columns * sizeof *dst);
}

static AssayPoint next_place(AssayShape out, AssayPoint at) {
    if (++at.x < out.width)
        return at;
    at.x = 0;
    if (++at.y < out.height)
        return at;
    return (AssayPoint){0, 0, at.z, at.n + 1};
}

// Some rows of tiles in one block, which is numbered through all groups.
static void multiply_block(const Plan *plan, int block, AssayRange tile_rows) {
    const WeightedLayer *layer = &plan->op.layer;
    const AssayShape out = plan->out;
    const int group = block / plan->blocks;
    const int64_t own = block % plan->blocks;
    const int first_strip = (int)(own * plan->strips / plan->blocks);
    const int end_strip = (int)((own + 1) * plan->strips / plan->blocks);
    const int pixels = out.width * out.height * out.batches;
    const int first = tile_rows.first * LOWP_ROWS;
    AssayPoint at = {first % out.width, first / out.width % out.height, group,
                     first / out.width / out.height};
    SpareSums spare = {0};
    LowpTile tile = {.is_widened = plan->input.is_widened, .stretches = plan->input.stretches};
    for (int y = first; y < tile_rows.end * LOWP_ROWS; y += LOWP_ROWS) {
        AssayPoint places[LOWP_ROWS];
        ptrdiff_t rows[LOWP_ROWS] = {0};
        tile.rows = assay_min(pixels - y, LOWP_ROWS);
        for (int i = 0; i < tile.rows; i++, at = next_place(out, at)) {
            places[i] = at;
            rows[i] =
                assay_index(&layer->dst, (AssayPoint){group * out.channels, at.x, at.y, at.n});
        }
        PER_ISA(lowp_input_find)(&plan->input, tile_rows.thread, places, &tile);
        if (plan->b_zero_point != 0)
            find_row_terms(plan, &tile);
        for (int strip = first_strip; strip < end_strip; strip++) {
            find_strip(plan, group, strip, &tile);
            if (layer->dst.type == ASSAY_S32)
                multiply_to_sums(layer, &tile, rows, strip * LOWP_COLUMNS, &spare);
            else
                multiply_to_bytes(layer, &tile, rows, strip * LOWP_COLUMNS, &spare);
        }
    }
}

// Rows of tiles are numbered through all blocks.
static void multiply_tile_rows(const AssayCall *call, AssayRange range) {
    const Plan *plan = call->state;
    for (int done = range.first; done < range.end;) {
        const int first = done % plan->tile_rows;
        const int count = assay_min(plan->tile_rows - first, range.end - done);
        multiply_block(plan, done / plan->tile_rows,
                       (AssayRange){first, first + count, range.thread});
        done += count;
    }
}

// With few rows, threads must share out the columns instead.
static int count_blocks(const Plan *plan, int threads) {
    const int fitting = assay_max((int)(BLOCK_BYTES / strip_bytes(plan)), 1);
    const int blocks = assay_ceil_div(plan->strips, fitting);
    if (plan->tile_rows >= 8 * threads)
        return blocks;
    return assay_min(assay_round_up(blocks, threads), plan->strips);
}

static uint8_t *keep_ones(AssayCall *call, const Plan *plan) {
    const size_t size = (size_t)plan->input.size;
    const size_t bytes = (size_t)plan->quads * QUAD * size;
    uint8_t *ones = assay_keep(call, bytes);
    for (size_t i = 0; i < bytes; i += size)
        ones[i] = 1;
    return ones;
}

void PER_ISA(lowp_product_prepare)(AssayCall *call, const ConvolutionLayer *op, bool may_dot) {
    const AssayTensor *weights = &op->layer.weights;
    const bool dots = may_dot && assay_cpu_has(DOT_FEATURE);
    assay_note(call, dots ? "uses " DOT_FEATURE : "widens to 16 bits");
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    *plan = (Plan){op->layer.src, op->layer.dst, *op};
    plan->op.layer.src = channels_last(call, &plan->src);
    plan->op.layer.dst = channels_last(call, &plan->dst);
    plan->out = assay_logical_shape(&plan->dst);
    plan->out.channels /= op->groups;
    plan->b_zero_point =
        weights->zero_point + flip_shift(weights->type, signed_flip(weights->type));
    plan->input = PER_ISA(lowp_input_prepare)(call, &plan->op, !dots, plan->b_zero_point != 0);
    plan->quads = plan->input.stretches.count * assay_ceil_div(plan->input.stretches.length, QUAD);
    plan->strips = assay_ceil_div(plan->out.channels, LOWP_COLUMNS);
    plan->tile_rows = assay_ceil_div(assay_rows(plan->op.layer.dst.shape), LOWP_ROWS);
    plan->blocks = count_blocks(plan, call->threads);
    plan->ones = keep_ones(call, plan);
    const size_t bytes = (size_t)(op->groups * plan->strips) * strip_bytes(plan);
    plan->packed = weights->constant ? assay_keep(call, bytes) : assay_scratch(call, bytes);
    if (weights->constant)
        assay_parallel(call, op->groups * plan->strips, pack_strips);
}

void PER_ISA(lowp_product_run)(const AssayCall *call) {
    Plan *plan = call->state;
    const ConvolutionLayer *op = &plan->op;
    if (!op->layer.weights.constant)
        assay_parallel(call, op->groups * plan->strips, pack_strips);
    channels_last_fetch(call, &op->layer.src, &plan->src);
    PER_ISA(lowp_input_convert)(call, &plan->input);
    assay_parallel(call, op->groups * plan->blocks * plan->tile_rows, multiply_tile_rows);
    channels_last_return(call, &plan->dst, &op->layer.dst);
}
