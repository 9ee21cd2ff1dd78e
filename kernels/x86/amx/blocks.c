// Each thread computes a rectangle of the output, and packs its own operands. A block of panels of
// b stays in the L2 cache, and each band of rows of a stays in the L1 cache while the block passes
// by.
//
// A constant b that is too large for one block has small ones, so that the next can be prefetched.
// A slab of bands then stays in the L2 cache beside them.
#include "kernels/x86/amx/blocks.h"

#if defined(HAS_AMX_KERNELS)
#include "kernels/simd/gemm/tile.h"

// CPUs with AMX have 2 MiB of L2 cache for each core.
enum { LARGE_BLOCK_BYTES = 1 << 20, SMALL_BLOCK_BYTES = 256 << 10, SLAB_BYTES = 768 << 10 };

struct AmxPlan {
    AmxProduct product;
    int panels;
    int across, down; // the threads that share a row of the output, and a column
    int slab_rows, block_panels;
    bool keeps_slab; // or else each band is fetched anew for each block
    ptrdiff_t a_stride, panel_bytes;
    uint8_t *constant_b;
    uint8_t *workspaces; // for each thread its packed a, and then a block unless b is constant
    ptrdiff_t a_bytes, workspace_bytes;
};

// One thread's work on one slab.
typedef struct {
    const AmxPlan *plan;
    AmxUnit *unit;
    uint8_t *workspace;
    AssayRange panels; // all of the thread's
    AmxLines slab;
    AmxPlaces places; // of the slab's matrix
    bool packs_a;
} Share;

static AmxLines panel_columns(const AmxPlan *plan, int b, AssayRange panels) {
    const int first = panels.first * PANEL_COLUMNS;
    return (AmxLines){b, first,
                      assay_min(panels.end * PANEL_COLUMNS, plan->product.columns) - first};
}

static uint8_t *constant_panel(const AmxPlan *plan, int b, int panel) {
    return plan->constant_b + ((ptrdiff_t)b * plan->panels + panel) * plan->panel_bytes;
}

static AmxRows from_row(AmxRows rows, int row) {
    return (AmxRows){rows.data + row * rows.stride, rows.stride};
}

// The tiles read so many bytes after each row of a.
static int overrun(const AmxMethod *method) {
    return amx_padded_depth(method->depth) - method->depth;
}

// Integers may run on into the next row, since they are multiplied by zeros. Rows that straddle
// cache lines, or fall in few of the cache's sets, are slower to load: a copy of those pays if
// enough panels use it.
static bool must_pack_a(const Share *share) {
    const AmxPlan *plan = share->plan;
    const AmxMethod *method = &plan->product.method;
    const AmxRows a = share->places.a;
    const bool may_run_on = method->type != AMX_BF16 && a.stride == method->depth;
    if (!a.data || method->has_row_terms || (overrun(method) > 0 && !may_run_on))
        return true;
    const int panels =
        plan->keeps_slab ? share->panels.end - share->panels.first : plan->block_panels;
    const bool straddles =
        method->depth >= CACHE_LINE && ((uintptr_t)a.data | (uintptr_t)a.stride) % CACHE_LINE != 0;
    return (straddles && panels > 2) || (a.stride % 2048 == 0 && panels > 8);
}

static AmxRows find_a(const Share *share, AmxLines rows, bool is_new) {
    const AmxPlan *plan = share->plan;
    const AmxProduct *product = &plan->product;
    const ptrdiff_t bytes_after =
        (product->rows - rows.first - rows.count) * share->places.a.stride;
    if (!share->packs_a && bytes_after >= overrun(&product->method))
        return from_row(share->places.a, rows.first);
    const AmxRows packed = from_row((AmxRows){share->workspace, plan->a_stride},
                                    plan->keeps_slab ? rows.first - share->slab.first : 0);
    if (is_new)
        product->pack_a(product->method.context, rows, packed);
    return packed;
}

static const uint8_t *find_b(const Share *share, AmxLines columns) {
    const AmxPlan *plan = share->plan;
    if (plan->constant_b)
        return constant_panel(plan, columns.matrix, columns.first / PANEL_COLUMNS);
    uint8_t *packed = share->workspace + plan->a_bytes;
    amx_drain(share->unit);
    plan->product.pack_b(plan->product.method.context, columns, packed);
    return packed;
}

// A slab's bands share the prefetching of the next block. With no slab, each fetches the next band.
static void look_ahead(const Share *share, AssayRange block, int top, AmxBand *band) {
    const AmxPlan *plan = share->plan;
    const AmxRows a = share->places.a;
    const int next_rows = assay_min(share->slab.count - top - band->rows, AMX_ROWS);
    band->ahead_lines = 0;
    if (plan->keeps_slab) {
        const int next_panels = assay_min(share->panels.end - block.end, plan->block_panels);
        band->ahead_lines = (int)(next_panels * plan->panel_bytes / CACHE_LINE) /
                            assay_ceil_div(share->slab.count, AMX_ROWS);
        band->ahead = band->b + (block.end - block.first) * plan->panel_bytes +
                      (ptrdiff_t)(top / AMX_ROWS) * band->ahead_lines * CACHE_LINE;
    } else if (next_rows > 0 && a.data && a.stride <= 2 * (ptrdiff_t)plan->product.method.depth) {
        band->ahead = from_row(a, share->slab.first + top + band->rows).data;
        band->ahead_lines = (int)(next_rows * a.stride / CACHE_LINE);
    }
}

static void multiply_block(const Share *share, AssayRange block) {
    const AmxPlan *plan = share->plan;
    const AmxProduct *product = &plan->product;
    const AmxLines slab = share->slab;
    const AmxLines columns = panel_columns(plan, slab.matrix / product->matrices_per_b, block);
    AmxBand band = {.columns = columns.count,
                    .first_tile = columns.matrix * assay_ceil_div(product->columns, AMX_COLUMNS) +
                                  columns.first / AMX_COLUMNS,
                    .b = find_b(share, columns),
                    .reads_b_once = product->is_b_constant && slab.count <= AMX_ROWS};
    for (int top = 0; top < slab.count; top += AMX_ROWS) {
        band.rows = assay_min(slab.count - top, AMX_ROWS);
        band.a = find_a(share, (AmxLines){slab.matrix, slab.first + top, band.rows},
                        block.first == share->panels.first || !plan->keeps_slab);
        band.dst = from_row(share->places.dst, slab.first + top);
        band.dst.data += (ptrdiff_t)columns.first * product->method.result_size;
        if (!band.reads_b_once)
            look_ahead(share, block, top, &band);
        amx_multiply(share->unit, &band);
    }
}

static void multiply_slab(Share *share) {
    const AmxPlan *plan = share->plan;
    const int end = share->panels.end;
    share->places = plan->product.locate(plan->product.method.context, share->slab.matrix);
    share->packs_a = must_pack_a(share);
    for (int panel = share->panels.first; panel < end; panel += plan->block_panels)
        multiply_block(share, (AssayRange){panel, assay_min(panel + plan->block_panels, end)});
}

// Threads share rows by whole registers. This counts them in one matrix.
static int registers_down(const AmxProduct *product) {
    return assay_ceil_div(product->rows, REGISTER_ROWS);
}

static void multiply_share(const void *context, AssayRange range) {
    const AmxPlan *plan = context;
    const AmxProduct *product = &plan->product;
    const int each = registers_down(product);
    const AssayRange own =
        assay_share(product->matrices * each, range.thread / plan->across, plan->down);
    AmxUnit unit;
    Share share = {plan, &unit, plan->workspaces + range.thread * plan->workspace_bytes,
                   assay_share(plan->panels, range.thread % plan->across, plan->across)};
    amx_begin(&unit, &product->method);
    for (int at = own.first; at < own.end; at += assay_ceil_div(share.slab.count, REGISTER_ROWS)) {
        const int first = at % each * REGISTER_ROWS;
        const int left =
            assay_min(product->rows - first, assay_min(own.end - at, each) * REGISTER_ROWS);
        share.slab = (AmxLines){at / each, first, assay_min(left, plan->slab_rows)};
        multiply_slab(&share);
    }
    amx_end(&unit);
}

void amx_run(const AssayCall *call, const AmxPlan *plan) {
    assay_parallel_with(call, plan->across * plan->down, multiply_share, plan);
}

// Chooses the grid of threads whose rectangles cost least. Fetching or packing a column of b costs
// as much as multiplying it by some rows, and fetching a row of a as multiplying it by some
// columns.
static void share_among_threads(AmxPlan *plan, int threads) {
    enum { ROWS_TO_FETCH = 16, ROWS_TO_PACK = 64, COLUMNS_TO_FETCH = 32 };
    const AmxProduct *product = &plan->product;
    const int each = registers_down(product);
    const int rows_for_b = product->is_b_constant ? ROWS_TO_FETCH : ROWS_TO_PACK;
    int64_t least = INT64_MAX;
    plan->across = plan->down = 1;
    for (int across = 1; across <= assay_min(threads, plan->panels); across++) {
        const int down = assay_min(threads / across, product->matrices * each);
        const int registers = assay_ceil_div(product->matrices * each, down);
        const int64_t rows = (int64_t)registers * REGISTER_ROWS +
                             (int64_t)assay_ceil_div(registers, each) * rows_for_b;
        const int columns = assay_ceil_div(plan->panels, across) * PANEL_COLUMNS;
        if (rows * (columns + COLUMNS_TO_FETCH) < least) {
            least = rows * (columns + COLUMNS_TO_FETCH);
            plan->across = across;
            plan->down = down;
        }
    }
}

static void choose_blocks(AmxPlan *plan) {
    const AmxProduct *product = &plan->product;
    const int panels = assay_ceil_div(plan->panels, plan->across);
    plan->block_panels = equal_part(panels, (int)(LARGE_BLOCK_BYTES / plan->panel_bytes));
    plan->slab_rows = product->rows;
    plan->keeps_slab = product->is_b_constant && plan->block_panels < panels;
    if (!plan->keeps_slab)
        return;
    const int registers = assay_ceil_div(product->matrices * registers_down(product), plan->down);
    const int rows = assay_min(registers, registers_down(product)) * REGISTER_ROWS;
    const int fitting = assay_max((int)(SLAB_BYTES / plan->a_stride), 4 * AMX_ROWS);
    plan->block_panels = assay_max((int)(SMALL_BLOCK_BYTES / plan->panel_bytes), 1);
    plan->slab_rows = assay_round_up(equal_part(rows, fitting), AMX_ROWS);
}

// Panels are numbered through all of b.
static void pack_constant_panels(const void *context, AssayRange panels) {
    const AmxPlan *plan = context;
    for (int i = panels.first; i < panels.end; i++) {
        const int b = i / plan->panels;
        const int panel = i % plan->panels;
        plan->product.pack_b(plan->product.method.context,
                             panel_columns(plan, b, (AssayRange){panel, panel + 1}),
                             constant_panel(plan, b, panel));
    }
}

AmxPlan *amx_prepare(AssayCall *call, const AmxProduct *product) {
    const AmxMethod *method = &product->method;
    // An odd number of lines puts the rows in different cache sets.
    const ptrdiff_t lines = (assay_ceil_div(method->depth, CACHE_LINE) + method->has_row_terms) | 1;
    AmxPlan *plan = assay_keep(call, sizeof *plan);
    *plan = (AmxPlan){*product, assay_ceil_div(product->columns, PANEL_COLUMNS),
                      .a_stride = lines * CACHE_LINE,
                      .panel_bytes = PANEL_STRIPS * amx_strip_bytes(method->depth)};
    share_among_threads(plan, call->threads);
    choose_blocks(plan);
    plan->a_bytes = (plan->keeps_slab ? plan->slab_rows : AMX_ROWS) * plan->a_stride;
    plan->workspace_bytes =
        plan->a_bytes + (product->is_b_constant ? 0 : plan->block_panels * plan->panel_bytes);
    plan->workspaces =
        assay_scratch(call, (size_t)(plan->across * plan->down * plan->workspace_bytes));
    if (product->is_b_constant) {
        const int panels = product->matrices / product->matrices_per_b * plan->panels;
        plan->constant_b = assay_keep(call, (size_t)(panels * plan->panel_bytes));
        assay_parallel_with(call, panels, pack_constant_panels, plan);
    }
    return plan;
}
#endif
