// All of b is packed in panels: beforehand if it is constant, and otherwise first. A thread then
// packs a band of rows of a, which stays in the L2 cache while the panels pass by.
#include "kernels/simd/gemm/pair_product.h"

#include "kernels/simd/gemm/pair_packing.h"

#if defined(PAIR_FEATURE)
enum { BAND_BYTES = 512 << 10, FEW_PANELS = 8 };

typedef struct {
    int pairs, depth; // in all, and in a block
    int panels, bands, band_rows;
    ptrdiff_t a_stride;
    float *b;
    float *workspaces; // for each thread a band of a, and then its sums with one panel
} Plan;

static float *panel_at(const Plan *plan, int number) {
    return plan->b + (ptrdiff_t)number * plan->pairs * TILE_COLUMNS;
}

static ptrdiff_t workspace_floats(const Plan *plan) {
    return plan->band_rows * (plan->a_stride + TILE_COLUMNS);
}

// Panels are numbered through all batches.
static void pack_panels(const AssayCall *call, AssayRange panels) {
    const Gemm *op = call->args;
    const Plan *plan = call->state;
    for (int i = panels.first; i < panels.end; i++) {
        const AssayPoint at = {i % plan->panels * TILE_COLUMNS, .n = i / plan->panels};
        PER_ISA(pair_pack_b)
        (op, at, assay_min(op->n - at.x, TILE_COLUMNS), (Panel){panel_at(plan, i), TILE_COLUMNS});
    }
}

static void multiply_panel(const Gemm *op, const Plan *plan, Patch out, Panel a, Panel sums) {
    float *panel = panel_at(plan, out.at.n * plan->panels + out.at.x / TILE_COLUMNS);
    const Results results = {assay_address(&op->dst, out.at), op->dst.stride};
    for (int k = 0; k < plan->pairs; k += plan->depth) {
        Tile tiles = {out.rows,
                      out.columns,
                      assay_min(plan->pairs - k, plan->depth),
                      {a.data + k, a.stride},
                      {panel, TILE_COLUMNS},
                      sums,
                      .accumulates = k > 0};
        panel += (ptrdiff_t)tiles.depth * TILE_COLUMNS;
        tiles.next_b.data = panel;
        PER_ISA(pair_tiles)(&tiles, k + tiles.depth == plan->pairs ? results : (Results){0});
    }
}

// Rows of whole pairs are read in place, if few panels would share the cost of a copy.
static Panel find_a(const Gemm *op, const Plan *plan, Patch out, Panel room) {
    const bool may_stay = !op->transposes_a && plan->panels <= FEW_PANELS;
    float *first = may_stay ? pairs_in_place(&op->a, (AssayPoint){0, out.at.y, 0, out.at.n}) : NULL;
    if (first)
        return (Panel){first, op->a.stride / 2};
    PER_ISA(pair_pack_a)(op, (AssayPoint){out.at.y, .n = out.at.n}, out.rows, room);
    return room;
}

// A piece is one band by one panel. They are numbered along each band.
static void multiply_pieces(const AssayCall *call, AssayRange pieces) {
    const Gemm *op = call->args;
    const Plan *plan = call->state;
    const Panel room = {plan->workspaces + pieces.thread * workspace_floats(plan), plan->a_stride};
    const Panel sums = {room.data + plan->band_rows * room.stride, TILE_COLUMNS};
    Panel a = room;
    for (int piece = pieces.first; piece < pieces.end; piece++) {
        const int band = piece / plan->panels;
        const AssayPoint at = {piece % plan->panels * TILE_COLUMNS,
                               band % plan->bands * plan->band_rows, .n = band / plan->bands};
        const Patch out = {at, assay_min(op->n - at.x, TILE_COLUMNS),
                           assay_min(op->m - at.y, plan->band_rows)};
        if (piece == pieces.first || at.x == 0)
            a = find_a(op, plan, out, room);
        multiply_panel(op, plan, out, a, sums);
    }
}

void PER_ISA(pair_product_run)(const AssayCall *call) {
    const Gemm *op = call->args;
    const Plan *plan = call->state;
    if (!op->constant_b)
        assay_parallel(call, op->batches * plan->panels, pack_panels);
    assay_parallel(call, op->batches * plan->bands * plan->panels, multiply_pieces);
}

void PER_ISA(pair_product_prepare)(AssayCall *call) {
    const Gemm *op = call->args;
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    const int pairs = assay_ceil_div(op->k, 2);
    const int fitting = BAND_BYTES / (int)sizeof(float) / pairs;
    const int rows = equal_part(op->m, assay_clamp(fitting, 4 * TILE_ROWS, PAIR_BLOCK_ROWS));
    *plan = (Plan){pairs, equal_part(pairs, assay_tuned(call, "Depth", PAIR_BLOCK_DEPTH) / 2),
                   assay_ceil_div(op->n, TILE_COLUMNS),
                   .band_rows = assay_min(assay_round_up(rows, TILE_ROWS), op->m),
                   // An odd number of vectors puts the rows in different cache sets.
                   .a_stride = assay_round_up(pairs, 2 * F32_LANES) + F32_LANES};
    plan->bands = assay_ceil_div(op->m, plan->band_rows);
    const size_t b_bytes =
        (size_t)op->batches * (size_t)plan->panels * (size_t)pairs * TILE_COLUMNS * sizeof(float);
    plan->b = op->constant_b ? assay_keep(call, b_bytes) : assay_scratch(call, b_bytes);
    plan->workspaces =
        assay_scratch(call, (size_t)(call->threads * workspace_floats(plan)) * sizeof(float));
    if (op->constant_b)
        assay_parallel(call, op->batches * plan->panels, pack_panels);
}

ASSAY_KERNELS({"MatMul", BACKEND, "pairs", PER_ISA(pair_product_prepare), PER_ISA(pair_product_run),
               .supports = "DataType == BF16", .features = PAIR_FEATURE,
               .tile = {TILE_COLUMNS, TILE_ROWS, 2 * F32_LANES},
               .block = {0, PAIR_BLOCK_ROWS, PAIR_BLOCK_DEPTH},
               .tune = "Depth=128,256,512,1024,2048"})
#endif
