// The threads pack a block of b together, into panels one tile wide, and it stays in the L2 cache.
// Then each takes its share of the tiles row by row, so that one panel of a meets all panels of b.
#include "kernels/simd/gemm_blocked.h"

// Rows of b packed together: few enough for the hardware to prefetch each of them.
enum { PACK_ROWS = 8 };

// Elements in a block of b. It shares the L2 cache with all that passes through.
enum { BLOCK_SIZE = BLOCK_COLUMNS * BLOCK_DEPTH };

typedef struct {
    Product product;
    int rows, columns, depth; // of a whole block
    float *packed_b;          // one block; or all of them, if b is constant
    float *unfinished;        // sums between blocks of depth, tile after tile
    float *workspaces;        // for each thread, a tile of sums and then a panel of a
} Plan;

typedef struct {
    const Plan *plan;
    Patch out;
    int k, depth;
    float *packed_b;
    int direct_columns; // those that tiles read from `direct_b`; the rest are packed
    int first_tile;     // of those being shared out
} Block;

static Panel direct_panel(const AssayTensor *tensor, AssayPoint at) {
    return (Panel){(float *)tensor->data + assay_index(tensor, at), tensor->stride};
}

// The odd vector keeps the rows of a panel in different cache sets.
static ptrdiff_t packed_a_stride(const Plan *plan) {
    return assay_round_up(plan->depth, 2 * F32_LANES) + F32_LANES;
}

static size_t workspace_size(const Plan *plan) {
    return TILE_SIZE + (size_t)packed_a_stride(plan) * TILE_ROWS;
}

static size_t packed_b_size(int columns, int depth) {
    return (size_t)assay_round_up(columns, TILE_COLUMNS) * (size_t)depth;
}

static Panel packed_b_panel(const Block *block, ptrdiff_t x, ptrdiff_t row) {
    return (Panel){block->packed_b + x * block->depth + row * TILE_COLUMNS, TILE_COLUMNS};
}

static void pack_b_rows(const AssayCall *call, AssayRange groups) {
    const Block *block = call->state;
    const Product *product = &block->plan->product;
    const Patch out = block->out;
    for (int row = groups.first * PACK_ROWS; row < groups.end * PACK_ROWS; row += PACK_ROWS)
        for (int x = block->direct_columns; x < out.columns; x += TILE_COLUMNS) {
            const Patch patch = {{out.at.x + x, block->k + row, 0, out.at.n},
                                 assay_min(out.columns - x, TILE_COLUMNS),
                                 assay_min(block->depth - row, PACK_ROWS)};
            product->pack_b(call->args, patch, packed_b_panel(block, x, row));
        }
}

static Panel panel_of_a(const AssayCall *call, Patch out, Panel packed) {
    const Block *block = call->state;
    const Product *product = &block->plan->product;
    const Patch patch = {{block->k, out.at.y, 0, out.at.n}, block->depth, out.rows};
    if (product->direct_a)
        return direct_panel(product->direct_a, patch.at);
    product->pack_a(call->args, patch, packed);
    return packed;
}

static void find_b(const Block *block, Patch out, Tile *tile) {
    const Product *product = &block->plan->product;
    const int x = out.at.x - block->out.at.x;
    tile->b = packed_b_panel(block, x, 0);
    if (x >= block->direct_columns)
        return;
    if (product->b_packing == PACK_ON_FIRST_USE && block->out.rows > TILE_ROWS)
        tile->b_copy = tile->b.data;
    tile->b = direct_panel(product->direct_b, (AssayPoint){out.at.x, block->k, 0, out.at.n});
}

// Sums wait in F32 until the last block of depth, whatever the type of the output.
static void multiply_tile(const AssayCall *call, Patch out, int index, Panel a, Panel spare) {
    const Block *block = call->state;
    const Product *product = &block->plan->product;
    const bool direct = product->direct_dst && out.columns % F32_LANES == 0;
    Tile tile = {out.rows, out.columns, block->depth, a};
    find_b(block, out, &tile);
    if (direct)
        tile.sums = direct_panel(product->direct_dst, out.at);
    else if (block->depth < product->k)
        tile.sums = (Panel){block->plan->unfinished + (ptrdiff_t)index * TILE_SIZE, TILE_COLUMNS};
    else
        tile.sums = spare;
    tile.accumulates = block->k > 0;
    PER_ISA(gemm_tile)(&tile);
    if (!direct && block->k + block->depth == product->k)
        product->finish(call->args, out, tile.sums);
}

static void multiply_tiles(const AssayCall *call, AssayRange tiles) {
    const Block *block = call->state;
    const Patch whole = block->out;
    float *space = block->plan->workspaces + (size_t)tiles.thread * workspace_size(block->plan);
    const Panel spare_sums = {space, TILE_COLUMNS};
    const Panel packed_a = {space + TILE_SIZE, packed_a_stride(block->plan)};
    const int across = assay_ceil_div(whole.columns, TILE_COLUMNS);
    const int end = block->first_tile + tiles.end;
    int index = block->first_tile + tiles.first;
    int x = index % across * TILE_COLUMNS;
    for (int y = index / across * TILE_ROWS; index < end; y += TILE_ROWS, x = 0) {
        Patch out = {{0, whole.at.y + y, 0, whole.at.n}, 0, assay_min(whole.rows - y, TILE_ROWS)};
        const Panel a = panel_of_a(call, out, packed_a);
        for (; x < whole.columns && index < end; x += TILE_COLUMNS, index++) {
            out.at.x = whole.at.x + x;
            out.columns = assay_min(whole.columns - x, TILE_COLUMNS);
            multiply_tile(call, out, index, a, spare_sums);
        }
    }
}

static void pack_block(const AssayCall *call, Block *block) {
    if (block->direct_columns < block->out.columns)
        assay_parallel(&(AssayCall){call->args, call->threads, block},
                       assay_ceil_div(block->depth, PACK_ROWS), pack_b_rows);
}

static int count_direct_columns(Packing packing, int columns) {
    if (packing == PACK_NEVER && columns % F32_LANES == 0)
        return columns;
    if (packing == PACK_NEVER || packing == PACK_ON_FIRST_USE)
        return columns - columns % TILE_COLUMNS;
    return 0;
}

static void multiply_block(const AssayCall *call, Block *block) {
    const AssayCall on_block = {call->args, call->threads, block};
    const Packing packing = block->plan->product.b_packing;
    const int across = assay_ceil_div(block->out.columns, TILE_COLUMNS);
    const int tiles = assay_ceil_div(block->out.rows, TILE_ROWS) * across;
    block->direct_columns = count_direct_columns(packing, block->out.columns);
    block->first_tile = 0;
    if (packing != PACK_IN_PREPARE)
        pack_block(call, block);
    if (packing == PACK_ON_FIRST_USE) {
        assay_parallel(&on_block, across, multiply_tiles);
        block->direct_columns = 0;
        block->first_tile = across;
    }
    assay_parallel(&on_block, tiles - block->first_tile, multiply_tiles);
}

// Visits the blocks of b in the order in which a constant one is stored.
static void for_each_block(const AssayCall *call, int batch, int y,
                           void (*visit)(const AssayCall *call, Block *block)) {
    const Plan *plan = call->state;
    const Product *product = &plan->product;
    Block block = {plan, {{0, y, 0, batch}, 0, assay_min(product->m - y, plan->rows)}};
    block.packed_b = plan->packed_b;
    if (product->b_packing == PACK_IN_PREPARE)
        block.packed_b += (size_t)batch * packed_b_size(product->n, product->k);
    for (; block.out.at.x < product->n; block.out.at.x += plan->columns) {
        block.out.columns = assay_min(product->n - block.out.at.x, plan->columns);
        for (block.k = 0; block.k < product->k; block.k += plan->depth) {
            block.depth = assay_min(product->k - block.k, plan->depth);
            visit(call, &block);
            if (product->b_packing == PACK_IN_PREPARE)
                block.packed_b += packed_b_size(block.out.columns, block.depth);
        }
    }
}

// The size of the fewest equal parts within `limit`, so that the last is no sliver.
static int even_part(int total, int limit, int step) {
    return assay_round_up(assay_ceil_div(total, assay_ceil_div(total, limit)), step);
}

// Each block of depth costs a pass over the sums, and each block of columns a pass over a.
static int depth_limit(const Product *product) {
    // A large b that is never packed comes from memory, which is fast along a few rows only.
    if (product->b_packing == PACK_NEVER && (int64_t)product->n * product->k > BLOCK_SIZE)
        return BLOCK_DEPTH / 16;
    // A pass over a costs more if it packs.
    return product->direct_a || product->n <= BLOCK_COLUMNS ? BLOCK_DEPTH : BLOCK_DEPTH / 2;
}

static void choose_blocks(AssayCall *call, Plan *plan) {
    const Product *product = &plan->product;
    plan->rows = even_part(product->m, BLOCK_ROWS, TILE_ROWS);
    plan->depth = even_part(product->k, assay_tuned(call, "Depth", depth_limit(product)), 1);
    plan->columns =
        even_part(product->n, assay_tuned(call, "Columns", BLOCK_SIZE / plan->depth), TILE_COLUMNS);
}

static float *scratch_floats(AssayCall *call, size_t count) {
    return assay_scratch(call, count * sizeof(float));
}

void PER_ISA(gemm_blocked_prepare)(AssayCall *call, const Product *product) {
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    *plan = (Plan){*product};
    choose_blocks(call, plan);
    plan->workspaces = scratch_floats(call, (size_t)call->threads * workspace_size(plan));
    if (plan->depth < product->k)
        plan->unfinished = scratch_floats(call, (size_t)plan->rows * (size_t)plan->columns);
    if (product->b_packing != PACK_IN_PREPARE) {
        plan->packed_b = scratch_floats(call, packed_b_size(plan->columns, plan->depth));
        return;
    }
    const size_t size = (size_t)product->batches * packed_b_size(product->n, product->k);
    plan->packed_b = assay_keep(call, size * sizeof(float));
    for (int batch = 0; batch < product->batches; batch++)
        for_each_block(call, batch, 0, pack_block);
}

void PER_ISA(gemm_blocked_run)(const AssayCall *call) {
    const Plan *plan = call->state;
    for (int batch = 0; batch < plan->product.batches; batch++)
        for (int y = 0; y < plan->product.m; y += plan->rows)
            for_each_block(call, batch, y, multiply_block);
}
