// A group takes a square tile of results. It first copies the pixels that they reach to a window in
// local memory, where a turned row costs no more to read than a straight one. Where a window does
// not fit or does not pay, each result reads its own pixels, as in Remap.
#include "reference/warp_affine.h"

#include "kernels/gpu/image/filter.h"
#include "kernels/gpu/image/warp.h"

#include <math.h>

enum { TILE = 64, GROUP = 256, LEAST_GROUP = 128 };

// The pixels of a plane from which windows pay, and from which a build for the matrix does.
enum { SMALL_PLANE = 1 << 15, LARGE_PLANE = 1 << 19 };

// A cell of the window is a pixel and the one below it. A work-item copies RUN rows of four.
enum { CELL_BYTES = 2, RUN = 8 };
enum { LEAST_WINDOW_BYTES = 16 << 10, WINDOW_BYTES_STEP = 4 << 10, MOST_WINDOW_BYTES = 24 << 10 };

// Within the window a position is a word, of which so many bits are its fraction.
enum { FRACTION_BITS = 24, WEIGHT_BITS = 12, MOST_WINDOW_SIDE = 1 << (32 - FRACTION_BITS) };

// Up to here F32 places a window to well within MARGIN, and a word keeps 12 bits of a fraction.
enum { FARTHEST = 1 << 17 };
static const double MARGIN = 0.25;

// Local memory has so many banks of one word, and serves as many work-items at once.
enum { BANKS = 32 };

// One row of the matrix.
typedef struct {
    double across, down, shift;
} Axis;

typedef struct {
    int columns, rows;
    int cells;        // for which there is memory
    int pitch;        // 0 if it does not fit
    int items_across; // in its group
} Window;

static Axis axis_of(const WarpAffine *op, int y) {
    return (Axis){assay_get(&op->matrix, (AssayPoint){0, y}),
                  assay_get(&op->matrix, (AssayPoint){1, y}),
                  assay_get(&op->matrix, (AssayPoint){2, y})};
}

static AssayArg matrix_row(const char *name, Axis axis) {
    const double row[] = {axis.across, axis.down, axis.shift};
    return assay_numbers(name, ASSAY_FLOATING, ASSAY_COUNT(row), row);
}

static bool stays_near(Axis axis, AssayShape shape) {
    return assay_max(shape.width, shape.height) <= FARTHEST &&
           fabs(axis.across) * (shape.width + TILE) + fabs(axis.down) * (shape.height + TILE) +
                   fabs(axis.shift) <=
               2 * FARTHEST;
}

// The pixels in which a tile's positions may lie, counted from the start of its window.
static int extent(Axis axis) {
    return (int)((fabs(axis.across) + fabs(axis.down)) * (TILE - 1) + 2 * MARGIN) + 2;
}

// From the position of a tile's first result to the start of its window.
static double lead(Axis axis) {
    return (fmin(axis.across, 0) + fmin(axis.down, 0)) * (TILE - 1) - MARGIN;
}

// Only the place within a window matters, so this wraps round.
static double fixed_point(double value) {
    return (uint32_t)llround(ldexp(value, FRACTION_BITS));
}

// How a position moves from one result to the next, and from one tile to the next.
static AssayArg steps_arg(const char *name, Axis axis) {
    const double steps[] = {fixed_point(axis.across), fixed_point(axis.down),
                            fixed_point(TILE * axis.across), fixed_point(TILE * axis.down)};
    return assay_numbers(name, ASSAY_UNSIGNED, ASSAY_COUNT(steps), steps);
}

// The most words that neighbouring work-items read from one bank at once, over a few starts.
static int bank_conflicts(Axis x, Axis y, int pitch, int items_across) {
    enum { STARTS = 8 };
    int total = 0;
    for (int start = 0; start < STARTS; start++) {
        int words[BANKS];
        int most = 0;
        for (int item = 0; item < BANKS; item++) {
            const AssayPoint at = {item % items_across * WARP_SPAN + start,
                                   item / items_across + 3 * start};
            const double row = floor(y.across * at.x + y.down * at.y + y.shift);
            words[item] = (int)floor((row * pitch + x.across * at.x + x.down * at.y + x.shift) / 2);
            int others = 0;
            for (int i = 0; i < item; i++)
                others += words[i] != words[item] && (words[i] - words[item]) % BANKS == 0;
            most = assay_max(most, others);
        }
        total += most;
    }
    return total;
}

static bool is_large(const Warp *warp) {
    return (int64_t)warp->shape.width * warp->shape.height >= LARGE_PLANE;
}

// A smaller window leaves more to the cache and to other groups.
static int count_cells(const AssayCall *call, Window window) {
    const int wanted = (window.columns + 2 * QUAD) * window.rows * CELL_BYTES;
    const int least = is_large(call->args) ? LEAST_WINDOW_BYTES : MOST_WINDOW_BYTES;
    const int bytes =
        assay_clamp(assay_round_up(wanted, WINDOW_BYTES_STEP), least, MOST_WINDOW_BYTES);
    return assay_min(bytes, assay_gpu_info(call).local_memory) / CELL_BYTES;
}

static Window choose_window(const AssayCall *call, Axis x, Axis y) {
    // It starts on a multiple of four, and has one more column for the second of two pixels.
    Window window = {assay_round_up(extent(x) + QUAD, QUAD), assay_round_up(extent(y), RUN)};
    if (assay_max(window.columns, window.rows) >= MOST_WINDOW_SIDE)
        return window;
    window.cells = count_cells(call, window);
    // Wide groups store whole cache lines, but a steep row of theirs meets the same banks.
    const bool is_steep = is_large(call->args) && fabs(y.across) > 2 * fabs(x.across);
    window.items_across = TILE / WARP_SPAN / (is_steep ? 2 : 1);
    // Some pitches put a whole turned row in one bank.
    int fewest = INT32_MAX;
    const int most = assay_min(window.cells / window.rows, window.columns + 2 * BANKS);
    for (int pitch = window.columns; pitch <= most; pitch += QUAD) {
        const int conflicts = bank_conflicts(x, y, pitch, window.items_across);
        window.pitch = conflicts < fewest ? pitch : window.pitch;
        fewest = assay_min(fewest, conflicts);
    }
    return window;
}

// A shader has no instructions for bytes, so it gains only where it interpolates much.
static bool may_use_windows(const AssayCall *call, Axis x, Axis y) {
    const Warp *warp = call->args;
    const bool pays = assay_gpu_info(call).is_gles
                          ? is_large(warp) && warp->interpolation == WARP_BILINEAR
                          : (int64_t)warp->shape.width * warp->shape.height >= SMALL_PLANE;
    return pays && assay_gpu_group(call, GROUP) >= LEAST_GROUP && stays_near(x, warp->shape) &&
           stays_near(y, warp->shape) && assay_planes(warp->shape) <= MAX_GROUPS;
}

// What BILINEAR finds its positions from. The offsets are from the first of four results to each.
static void add_fixed_point_args(AssayLaunch *launch, Axis x, Axis y, int pitch) {
    const double half = ldexp(0.5, -WEIGHT_BITS);
    const double shifts[] = {fixed_point(x.shift + half), fixed_point(y.shift + half)};
    double rows[WARP_SPAN];
    double places[WARP_SPAN];
    for (int i = 0; i < WARP_SPAN; i++) {
        const int64_t row = llround(ldexp(i * y.across, WEIGHT_BITS));
        rows[i] = (uint32_t)row;
        places[i] = (uint32_t)(row * pitch + llround(ldexp(i * x.across, WEIGHT_BITS)));
    }
    ADD_ARGS(launch, steps_arg("steps_x", x), steps_arg("steps_y", y),
             assay_numbers("row_offsets", ASSAY_UNSIGNED, WARP_SPAN, rows),
             assay_numbers("place_offsets", ASSAY_UNSIGNED, WARP_SPAN, places),
             assay_numbers("shifts", ASSAY_UNSIGNED, ASSAY_COUNT(shifts), shifts),
             assay_int("upward", -pitch));
}

static void plan_windows(AssayCall *call, Axis x, Axis y, Window window) {
    const Warp *warp = call->args;
    const AssayShape shape = warp->shape;
    const int group = assay_gpu_group(call, GROUP);
    const int items_down = group / window.items_across;
    const int quads = window.columns / QUAD;
    const int runs = window.rows / RUN;
    const double leads[] = {lead(x), lead(y)};
    const AssayPair last_inner = {shape.width - window.columns - QUAD,
                                  shape.height - window.rows - 1};
    AssayLaunch launch = {
        .source = "warp_affine",
        .entry = "warp_tiles",
        .uses = "shifted_words",
        .defines = {{"BILINEAR", warp->interpolation == WARP_BILINEAR},
                    {"TILE", TILE},
                    {"RUN", RUN},
                    {"CELLS", window.cells},
                    {"FILLS_AT_ONCE", is_large(warp) && quads * runs <= group}},
        .args = {assay_output("dst", &warp->dst), assay_input("src", &warp->src),
                 assay_shape("shape", shape), matrix_row("matrix_x", x), matrix_row("matrix_y", y),
                 assay_numbers("leads", ASSAY_FLOATING, ASSAY_COUNT(leads), leads),
                 assay_pair("last_inner", last_inner), gpu_border_arg(warp->border),
                 assay_int("quads", quads), assay_int("runs", runs),
                 assay_int("quads_inverse", assay_ceil_div(1 << 16, quads)),
                 assay_int("pitch", window.pitch)},
        .global = {assay_ceil_div(shape.width, TILE) * window.items_across,
                   assay_ceil_div(shape.height, TILE) * items_down, assay_planes(shape)},
        .local = {window.items_across, items_down}};
    add_fixed_point_args(&launch, x, y, window.pitch);
    assay_gpu_launch(call, &launch);
}

static void plan(AssayCall *call) {
    const Axis x = axis_of(call->args, 0);
    const Axis y = axis_of(call->args, 1);
    const Window window = may_use_windows(call, x, y) ? choose_window(call, x, y) : (Window){0};
    if (window.pitch > 0)
        plan_windows(call, x, y, window);
    else
        gpu_warp(call, "warp_affine", matrix_row("matrix_x", x), matrix_row("matrix_y", y));
}

ASSAY_KERNELS({"WarpAffine", "GPU", "default", .prepare = plan,
               .tile = {WARP_TILE_WIDTH, WARP_TILE_HEIGHT}})
