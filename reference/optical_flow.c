// Every step is whole or has its rounding prescribed, so there is no error to bound. A bound on
// real arithmetic could not be tight: one rounding may change the number of steps, and a point that
// does not converge magnifies any difference.
#include "reference/optical_flow.h"

#include "reference/neighbourhood.h"

#include <math.h>
#include <stdlib.h>

// Sums take 36 bits, and their products twice that.
__extension__ typedef __int128 Wide;

typedef struct {
    AssayTensor before, after;
} Level;

typedef struct {
    int64_t value, gx, gy;
} Sample;

typedef struct {
    Sample samples[FLOW_MAX_WINDOW * FLOW_MAX_WINDOW];
    Wide xx, xy, yy;
} Window;

typedef double Reader(const AssayTensor *image, AssayPoint at);

static const Border REPLICATE = {BORDER_REPLICATE};
static const int SMOOTHING[] = {3, 10, 3}, DIFFERENCE[] = {-1, 0, 1};

static double read_value(const AssayTensor *image, AssayPoint at) {
    return (1 << FLOW_SAMPLE_BITS) * assay_get(image, at);
}

static double read_gx(const AssayTensor *image, AssayPoint at) {
    return neighbourhood_sum(image, REPLICATE, at, 3, DIFFERENCE, SMOOTHING);
}

static double read_gy(const AssayTensor *image, AssayPoint at) {
    return neighbourhood_sum(image, REPLICATE, at, 3, SMOOTHING, DIFFERENCE);
}

// Sample number `index` of a window, counted along its rows.
static int64_t sample(Reader *read, const AssayTensor *image, int size, Ticks centre, int index) {
    const int left = centre.x / FLOW_TICKS - size / 2 + index % size;
    const int top = centre.y / FLOW_TICKS - size / 2 + index / size;
    const double right = (double)(centre.x % FLOW_TICKS) / FLOW_TICKS;
    const double down = (double)(centre.y % FLOW_TICKS) / FLOW_TICKS;
    double sum = 0;
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++)
            sum += (i ? right : 1 - right) * (j ? down : 1 - down) *
                   read(image, (AssayPoint){left + i, top + j});
    return (int64_t)floor(sum + 0.5);
}

static void take_window(Window *window, const AssayTensor *image, int size, Ticks centre) {
    window->xx = window->xy = window->yy = 0;
    for (int i = 0; i < size * size; i++) {
        const Sample taken = {sample(read_value, image, size, centre, i),
                              sample(read_gx, image, size, centre, i),
                              sample(read_gy, image, size, centre, i)};
        window->samples[i] = taken;
        window->xx += taken.gx * taken.gx;
        window->xy += taken.gx * taken.gy;
        window->yy += taken.gy * taken.gy;
    }
}

// Both eigenvalues of A are at least t if A - tI has no negative diagonal element, and no negative
// determinant.
static bool has_texture(const Window *window, int size) {
    const Wide least = FLOW_LEAST_TEXTURE * size * size;
    return window->xx >= least && window->yy >= least &&
           (window->xx - least) * (window->yy - least) >= window->xy * window->xy;
}

static int round_to_ticks(Wide numerator, Wide denominator) {
    const Wide raised = 2 * numerator * FLOW_TICKS + denominator;
    return (int)(raised / (2 * denominator) - (raised % (2 * denominator) < 0));
}

static Ticks find_step(const Window *window, const AssayTensor *image, int size, Ticks centre) {
    Wide x = 0;
    Wide y = 0;
    for (int i = 0; i < size * size; i++) {
        const Sample *old = &window->samples[i];
        const int64_t difference = old->value - sample(read_value, image, size, centre, i);
        x += difference * old->gx;
        y += difference * old->gy;
    }
    const Wide determinant = window->xx * window->yy - window->xy * window->xy;
    return (Ticks){round_to_ticks(window->yy * x - window->xy * y, determinant),
                   round_to_ticks(window->xx * y - window->xy * x, determinant)};
}

// Returns false if the level fails.
static bool refine(const OpticalFlow *op, const Level *level, Ticks start, Ticks *motion) {
    if (!flow_fits(level->before.shape, op->window, start))
        return false;
    Window window;
    take_window(&window, &level->before, op->window, start);
    if (!has_texture(&window, op->window))
        return false;
    Ticks previous = {0};
    for (int i = 0; i < op->iterations; i++) {
        const Ticks centre = {start.x + motion->x, start.y + motion->y};
        if (!flow_fits(level->after.shape, op->window, centre))
            return false;
        const Ticks step = find_step(&window, &level->after, op->window, centre);
        *motion = (Ticks){motion->x + step.x, motion->y + step.y};
        if ((double)step.x * step.x + (double)step.y * step.y <= flow_small_step(op))
            break;
        if (i > 0 && abs(step.x + previous.x) <= 1 && abs(step.y + previous.y) <= 1) {
            motion->x -= (int)floor(step.x / 2.0);
            motion->y -= (int)floor(step.y / 2.0);
            break;
        }
        previous = step;
    }
    return true;
}

// Moves the point to its place in the second frame. Returns false, and leaves it, if it is lost.
static bool track(const OpticalFlow *op, const Level *levels, double *x, double *y) {
    if (!(*x >= 0 && *x < op->shape.width && *y >= 0 && *y < op->shape.height))
        return false;
    const Ticks point = {(int)round(*x * FLOW_TICKS), (int)round(*y * FLOW_TICKS)};
    Ticks motion = {0};
    for (int i = op->levels - 1; i >= 0; i--) {
        motion = (Ticks){2 * motion.x, 2 * motion.y};
        if (!refine(op, &levels[i], (Ticks){point.x >> i, point.y >> i}, &motion) && i == 0)
            return false;
    }
    *x = (double)(point.x + motion.x) / FLOW_TICKS;
    *y = (double)(point.y + motion.y) / FLOW_TICKS;
    return true;
}

static AssayTensor halved(const AssayTensor *image) {
    const AssayTensor next = pyramid_new_image(assay_halved(image->shape));
    pyramid_halve(&next, image, REPLICATE);
    return next;
}

void optical_flow_reference(const void *args) {
    const OpticalFlow *op = args;
    Level levels[ASSAY_MAX_LEVELS] = {{op->before, op->after}};
    for (int i = 1; i < op->levels; i++)
        levels[i] = (Level){halved(&levels[i - 1].before), halved(&levels[i - 1].after)};
    for (int i = 0; i < op->count; i++) {
        double x = assay_get(&op->points, (AssayPoint){0, i});
        double y = assay_get(&op->points, (AssayPoint){1, i});
        assay_set(&op->tracked, (AssayPoint){0, i}, track(op, levels, &x, &y));
        assay_set(&op->dst, (AssayPoint){0, i}, x);
        assay_set(&op->dst, (AssayPoint){1, i}, y);
    }
    for (int i = 1; i < op->levels; i++) {
        free(levels[i].before.data);
        free(levels[i].after.data);
    }
}
