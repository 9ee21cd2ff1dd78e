#include "validation/runner/edges.h"

#include "runner/files/text_map.h"
#include "validation/runner/fit.h"
#include "validation/runner/fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_TILE = 64, SMALL_ANCHOR = 19, MAX_ANCHOR = 1024, MAX_DRAWS = 4000, ALL_AXES = -1 };

// Primes, and both sides of the sizes at which code often changes course.
static const int FIXED_SIZES[] = {1, 2, 3, 5, 7, 13, 31, 67, 256, 257, 1031};

typedef struct {
    Value values[ASSAY_MAX_PARAMS];
    bool kernels[MAX_KERNELS];
    bool nightly;
} Edge;

typedef struct {
    const Operator *op;
    int axis_count;
    Edge *edges;
    int edge_count;
    TextMap *places; // each edge's index, by a hash of its values
} Sweep;

static int tile_of(const Entry *kernel, int axis) {
    return kernel->row.tile[axis] > 0 ? kernel->row.tile[axis] : USUAL_TILE;
}

static int *axis_size(const Sweep *sweep, Value *values, int axis) {
    int *size = params_find_size(&sweep->op->op, values, sweep->op->op.axes[axis]);
    if (!size)
        die("the fixture of %s names '%s' as an axis, which is no parameter", sweep->op->op.name,
            sweep->op->op.axes[axis]);
    return size;
}

static void add_edge(Sweep *sweep, const Value *anchor, int kernel, int axis, int size,
                     bool nightly) {
    Edge edge = {.nightly = nightly};
    memcpy(edge.values, anchor, sizeof edge.values);
    for (int i = 0; i < sweep->axis_count; i++)
        if (i == axis || axis == ALL_AXES)
            *axis_size(sweep, edge.values, i) = size;
    const size_t bytes = (size_t)operator_param_count(&sweep->op->op) * sizeof(Value);
    char key[32];
    snprintf(key, sizeof key, "%llx", (unsigned long long)hash_bytes(nightly, edge.values, bytes));
    const bool known = text_map_has(sweep->places, key);
    const int place = known ? (int)text_map_get(sweep->places, key) : sweep->edge_count;
    if (!known && values_are_in_range(&sweep->op->op, edge.values)) {
        text_map_set(sweep->places, key, place);
        APPEND(sweep->edges, sweep->edge_count, edge);
    }
    if (place >= 0 && place < sweep->edge_count)
        sweep->edges[place].kernels[kernel] = true;
}

static void sweep_axes(Sweep *sweep, Value *anchor, int kernel, bool with_nightly) {
    const Entry *entry = sweep->op->kernels[kernel];
    for (int axis = 0; axis < sweep->axis_count; axis++) {
        const int tile = tile_of(entry, axis);
        const int block = entry->row.block[axis];
        for (int i = 0; i < ASSAY_COUNT(FIXED_SIZES); i++)
            add_edge(sweep, anchor, kernel, axis, FIXED_SIZES[i], false);
        for (int near = -1; near <= 1; near++) {
            const int sizes[] = {tile + near, 2 * tile + near, block + near};
            for (int i = 0; i < ASSAY_COUNT(sizes) - (block == 0); i++)
                add_edge(sweep, anchor, kernel, axis, sizes[i], false);
        }
        // Multiples of the anchor suit a kernel that takes only multiples of something.
        for (int times = 2; times <= 5 && entry->row.supports; times++)
            add_edge(sweep, anchor, kernel, axis, times * *axis_size(sweep, anchor, axis), false);
        for (int size = 1; size <= 2 * tile + 1 && with_nightly; size++)
            add_edge(sweep, anchor, kernel, axis, size, true);
    }
    // Remainders on all axes at once, and sizes for a kernel that wants them equal.
    const int tile = assay_min(tile_of(entry, 0), USUAL_TILE);
    const int first = sweep->axis_count ? *axis_size(sweep, anchor, 0) : 0;
    const int sizes[] = {1, tile - 1, tile, tile + 1, first, 2 * first, 3 * first};
    for (int i = 0; i < ASSAY_COUNT(sizes) - (entry->row.supports ? 0 : 3); i++)
        add_edge(sweep, anchor, kernel, ALL_AXES, sizes[i], false);
}

static bool is_admitted(const Entry *kernel, Case *test) {
    return case_is_valid(hosts.links, test) &&
           entry_admits(kernel, test->op, test->values, &test->plan);
}

// Moves the sizes until the kernel takes them: to its tile, then to each power of two.
static bool find_anchor(const Sweep *sweep, const Entry *kernel, Case *test) {
    if (!kernel->row.supports || is_admitted(kernel, test))
        return true;
    for (int size = 0; size <= MAX_ANCHOR; size = assay_max(2 * size, 1)) {
        for (int axis = 0; axis < sweep->axis_count; axis++)
            *axis_size(sweep, test->values, axis) =
                size ? size : assay_min(tile_of(kernel, axis), MAX_ANCHOR);
        if (kernel->row.tile[0] + size > 0 && is_admitted(kernel, test))
            return true;
    }
    return false;
}

// For a kernel that takes none of the bases.
static bool draw_anchor(const Entry *kernel, Case *test) {
    AssayRandom random = {hash_text(settings.seed, test->op->op.name)};
    for (int i = 0; i < MAX_DRAWS; i++) {
        fuzz_draw(test->op, &random, test->values);
        if (is_admitted(kernel, test) && fuzz_accepts(&test->plan) && test->plan.bytes < 32768)
            return true;
    }
    return false;
}

static bool fit_first_base(const Suite *bases, const Entry *kernel, Case *test) {
    if (!bases->generator || bases->generator->count == 0)
        return false;
    Choice choice;
    suite_item(bases, 0, &choice);
    memcpy(test->values, choice.values, sizeof test->values);
    return fit_case(hosts.links, test, kernel);
}

static void sweep_kernel(Sweep *sweep, const Suite *bases, int kernel, bool with_nightly) {
    const Entry *entry = sweep->op->kernels[kernel];
    Case test = {sweep->op};
    bool anchored = false;
    for (int64_t i = 0; bases->generator && i < bases->generator->count; i++) {
        Choice choice;
        suite_item(bases, i, &choice);
        memcpy(test.values, choice.values, sizeof test.values);
        if (find_anchor(sweep, entry, &test)) {
            sweep_axes(sweep, test.values, kernel, with_nightly);
            anchored = true;
        }
    }
    if (!anchored && (fit_first_base(bases, entry, &test) || draw_anchor(entry, &test)))
        sweep_axes(sweep, test.values, kernel, with_nightly);
}

static Sweep begin_sweep(const Operator *op) {
    Sweep sweep = {op, .places = text_map_create()};
    while (sweep.axis_count < ASSAY_MAX_AXES && op->op.axes[sweep.axis_count])
        sweep.axis_count++;
    return sweep;
}

void edges_offer(Selection *selection, const Suite *bases) {
    const Suite suites[] = {
        {bases->op, EDGES_SUITE, EDGES_SUITE, MODE_PRECOMMIT},
        {bases->op, "EverySize", "EverySize", MODE_NIGHTLY},
    };
    Sweep sweep = begin_sweep(bases->op);
    for (int i = 0; i < bases->op->kernel_count; i++)
        if (!bases->op->kernels[i]->is_reference)
            sweep_kernel(&sweep, bases, i, selection_wants(selection, &suites[1]));
    for (int nightly = 0; nightly < 2; nightly++)
        for (int i = 0; i < sweep.edge_count && selection_wants(selection, &suites[nightly]); i++)
            if (sweep.edges[i].nightly == nightly)
                selection_offer(selection, &suites[nightly], sweep.edges[i].values,
                                sweep.edges[i].kernels);
    free(sweep.edges);
    text_map_free(sweep.places);
}

// Most of a large case's size says nothing about edges, and would only cost time.
static void shrink_anchor(const Sweep *sweep, Value *values) {
    const int shape = operator_find_param(&sweep->op->op, "Shape");
    for (int i = 0; shape >= 0 && i < ASSAY_COUNT(values->parts); i++)
        values[shape].parts[i] = assay_min(values[shape].parts[i], SMALL_ANCHOR);
    for (int axis = 0; axis < sweep->axis_count; axis++)
        *axis_size(sweep, values, axis) = assay_min(*axis_size(sweep, values, axis), SMALL_ANCHOR);
}

void edges_near(const Case *near, Entry *kernel, CaseVisitor *visit, void *context) {
    Operator alone = *near->op;
    alone.kernels = &kernel;
    Sweep sweep = begin_sweep(&alone);
    Case test = {near->op, EDGES_SUITE};
    memcpy(test.values, near->values, sizeof test.values);
    shrink_anchor(&sweep, test.values);
    if ((find_anchor(&sweep, kernel, &test) && is_admitted(kernel, &test)) ||
        draw_anchor(kernel, &test))
        sweep_axes(&sweep, test.values, 0, false);
    for (int i = 0; i < sweep.edge_count; i++) {
        memcpy(test.values, sweep.edges[i].values, sizeof test.values);
        if (is_admitted(kernel, &test) && !visit(context, &test))
            break;
    }
    free(sweep.edges);
    text_map_free(sweep.places);
}
