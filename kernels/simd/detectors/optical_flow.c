#include "kernels/simd/detectors/flow_window.h"
#include "kernels/simd/image/pyramid.h"

#include <math.h>
#include <stdlib.h>

__extension__ typedef __int128 Wide;

typedef struct {
    PyramidWork work;
    AssayPyramid before, after;
} Plan;

// The determinant of a window's matrix, and FLOW_TICKS / determinant.
typedef struct {
    Wide determinant;
    double ticks_per_unit;
} Divisor;

static Wide cross(int64_t a, int64_t b, int64_t c, int64_t d) {
    return (Wide)a * b - (Wide)c * d;
}

static double rough_cross(int64_t a, int64_t b, int64_t c, int64_t d) {
    return (double)a * (double)b - (double)c * (double)d;
}

// (ab - cd) / determinant, rounded to ticks. The matrix's condition number is below 2^19, so the
// estimate in double is well within a tick. The exact remainder then corrects it, which avoids a
// 128-bit division.
static inline int divide(Divisor by, int64_t a, int64_t b, int64_t c, int64_t d) {
    const int guess = (int)floor(rough_cross(a, b, c, d) * by.ticks_per_unit + 0.5);
    const Wide rest = cross(a, b, c, d) * 2 * FLOW_TICKS - (2 * guess - 1) * by.determinant;
    return guess + (rest >= 2 * by.determinant) - (rest < 0);
}

static bool is_textured(const FlowWindow *window) {
    const int64_t least = FLOW_LEAST_TEXTURE * window->size * window->size;
    return window->xx + window->yy >= 2 * least &&
           cross(window->xx - least, window->yy - least, window->xy, window->xy) >= 0;
}

// Moves `centre` until the window matches there. Returns false if it leaves the image.
static bool descend(const OpticalFlow *op, const FlowWindow *window, const AssayTensor *image,
                    Ticks *centre) {
    const int64_t xx = window->xx;
    const int64_t xy = window->xy;
    const int64_t yy = window->yy;
    const Divisor divisor = {cross(xx, yy, xy, xy), FLOW_TICKS / rough_cross(xx, yy, xy, xy)};
    Ticks last = {0};
    for (int round = 0; round < op->iterations; round++) {
        if (!flow_fits(image->shape, window->size, *centre))
            return false;
        const FlowMismatch off = PER_ISA(flow_compare)(window, image, *centre);
        const Ticks step = {divide(divisor, yy, off.x, xy, off.y),
                            divide(divisor, xx, off.y, xy, off.x)};
        const bool is_small =
            (int64_t)step.x * step.x + (int64_t)step.y * step.y <= flow_small_step(op);
        const bool swings =
            !is_small && round > 0 && assay_max(abs(step.x + last.x), abs(step.y + last.y)) <= 1;
        centre->x += step.x - (swings ? step.x >> 1 : 0);
        centre->y += step.y - (swings ? step.y >> 1 : 0);
        if (is_small || swings)
            break;
        last = step;
    }
    return true;
}

static const AssayTensor *level_of(const AssayTensor *frame, const AssayPyramid *rest, int level) {
    return level == 0 ? frame : &rest->levels[level];
}

// Returns whether the point is still tracked.
static bool follow(const OpticalFlow *op, const Plan *plan, FlowWindow *window, Ticks *point) {
    Ticks motion = {0};
    bool holds = false;
    for (int level = op->levels - 1; level >= 0; level--) {
        const AssayTensor *before = level_of(&op->before, &plan->before, level);
        const Ticks start = {point->x >> level, point->y >> level};
        Ticks centre = {start.x + 2 * motion.x, start.y + 2 * motion.y};
        holds = flow_fits(before->shape, window->size, start);
        if (holds) {
            PER_ISA(flow_take_window)(window, before, start);
            holds = is_textured(window) &&
                    descend(op, window, level_of(&op->after, &plan->after, level), &centre);
        }
        motion = (Ticks){centre.x - start.x, centre.y - start.y};
    }
    *point = (Ticks){point->x + motion.x, point->y + motion.y};
    return holds;
}

static int to_ticks(float place) {
    return ((int)(place * 2 * FLOW_TICKS) + 1) >> 1;
}

static void follow_points(const AssayCall *call, AssayRange points) {
    const OpticalFlow *op = call->args;
    FlowWindow window;
    window.size = op->window;
    for (AssayPoint at = {0, points.first}; at.y < points.end; at.y++) {
        const float *from = assay_address(&op->points, at);
        float *to = assay_address(&op->dst, at);
        const bool is_inside =
            from[0] >= 0 && from[0] < op->shape.width && from[1] >= 0 && from[1] < op->shape.height;
        Ticks point = is_inside ? (Ticks){to_ticks(from[0]), to_ticks(from[1])} : (Ticks){0};
        const bool is_tracked = is_inside && follow(op, call->state, &window, &point);
        to[0] = is_tracked ? (float)point.x / FLOW_TICKS : from[0];
        to[1] = is_tracked ? (float)point.y / FLOW_TICKS : from[1];
        *(uint8_t *)assay_address(&op->tracked, at) = is_tracked;
    }
}

static void prepare(AssayCall *call) {
    const OpticalFlow *op = call->args;
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    plan->work = PER_ISA(pyramid_prepare)(call, op->shape.width, (Border){BORDER_REPLICATE});
    plan->before = PER_ISA(pyramid_scratch)(call, op->shape, op->levels);
    plan->after = PER_ISA(pyramid_scratch)(call, op->shape, op->levels);
}

static void build_pyramid(const AssayCall *call, const AssayTensor *frame,
                          const AssayPyramid *rest) {
    const OpticalFlow *op = call->args;
    const Plan *plan = call->state;
    for (int i = 1; i < op->levels; i++) {
        const PyramidLevel level = {.src = level_of(frame, rest, i - 1), .next = &rest->levels[i]};
        PER_ISA(pyramid_run)(call, &plan->work, level);
    }
}

static void run(const AssayCall *call) {
    const OpticalFlow *op = call->args;
    const Plan *plan = call->state;
    build_pyramid(call, &op->before, &plan->before);
    build_pyramid(call, &op->after, &plan->after);
    assay_parallel(call, op->count, follow_points);
}

ASSAY_KERNELS({"OpticalFlow", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {S16_LANES}})
