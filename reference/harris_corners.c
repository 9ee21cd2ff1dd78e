// Each step is tracked both for the exact strengths and for any within a kernel's error. A pixel is
// surely kept if it is surely a candidate, and every nearby pixel that may be stronger is surely
// dropped. It is surely dropped if it cannot be a candidate, or if a nearby pixel is surely kept.
// The rest are in doubt.
#include "reference/harris_corners.h"

#include "core/base.h"
#include "core/sort.h"
#include "reference/sobel.h"

#include <stdlib.h>

typedef struct {
    double strength, error;
    bool dropped, maybe_dropped, surely_dropped;
} Pixel;

// The gradients are whole numbers that F32 holds. Scaling them first costs 2u each, so a product is
// off by 5u, and a sum of n by e = (n + 4)u of A, of B, or for C of sqrt(A * B). Then A * B and C^2
// are each off by (2e + u) * A * B, and Sensitivity * (A + B)^2 by 2e + 4u of itself. The two
// subtractions add 2u of both. Scaling last costs less, and u more of each covers higher orders.
static double strength_error(const HarrisCorners *op, double product, double penalty) {
    const double sum_error = (op->block_size * op->block_size + 4) * ASSAY_UNIT;
    return (4 * sum_error + 5 * ASSAY_UNIT) * product + (2 * sum_error + 7 * ASSAY_UNIT) * penalty;
}

static Pixel score_pixel(const HarrisCorners *op, const Sobel *gradients, int x, int y) {
    const int radius = op->block_size / 2;
    double a = 0;
    double b = 0;
    double c = 0;
    for (AssayPoint at = {.y = y - radius}; at.y <= y + radius; at.y++) {
        for (at.x = x - radius; at.x <= x + radius; at.x++) {
            const double dx = border_get(&gradients->dx, op->border, at);
            const double dy = border_get(&gradients->dy, op->border, at);
            a += dx * dx;
            b += dy * dy;
            c += dx * dy;
        }
    }
    // Scaled last, so that equal sums give equal strengths.
    const double factor = harris_factor(op);
    const double penalty = op->sensitivity * (a + b) * (a + b);
    return (Pixel){(a * b - c * c - penalty) * factor, strength_error(op, a * b, penalty) * factor};
}

static Pixel *score_pixels(const HarrisCorners *op) {
    const Sobel gradients = sobel_allocate(&op->src, op->gradient_size, op->border);
    Pixel *pixels = allocate(assay_elements(op->shape), sizeof *pixels);
    for (int y = 0, i = 0; y < op->shape.height; y++)
        for (int x = 0; x < op->shape.width; x++)
            pixels[i++] = score_pixel(op, &gradients, x, y);
    sobel_free(&gradients);
    return pixels;
}

static bool is_within(AssayShape shape, int rim, int x, int y) {
    return x >= rim && x < shape.width - rim && y >= rim && y < shape.height - rim;
}

// Tests the pixel with its strength raised by `favour` times its error, and its neighbours'
// strengths lowered in the same way.
static bool is_candidate(const HarrisCorners *op, const Pixel *pixel, int x, int y, int favour) {
    const double strength = pixel->strength + favour * pixel->error;
    bool passes = strength > op->threshold && is_within(op->shape, harris_rim(op), x, y);
    for (int down = -1; down <= 1 && passes; down++) {
        for (int right = -1; right <= 1; right++) {
            if ((right == 0 && down == 0) || !is_within(op->shape, 0, x + right, y + down))
                continue;
            const Pixel *neighbour = &pixel[down * op->shape.width + right];
            passes &= corner_outlasts(strength, neighbour->strength - favour * neighbour->error,
                                      right, down);
        }
    }
    return passes;
}

// Returns how many pixels may be candidates, and puts their indices in `order`.
static int find_candidates(const HarrisCorners *op, Pixel *pixels, int *order) {
    int count = 0;
    for (int y = 0, i = 0; y < op->shape.height; y++) {
        for (int x = 0; x < op->shape.width; x++, i++) {
            pixels[i].dropped = !is_candidate(op, &pixels[i], x, y, 0);
            pixels[i].maybe_dropped = !is_candidate(op, &pixels[i], x, y, -1);
            pixels[i].surely_dropped = !is_candidate(op, &pixels[i], x, y, 1);
            if (!pixels[i].surely_dropped)
                order[count++] = i;
        }
    }
    return count;
}

static int compare_candidates(const void *a, const void *b, void *context) {
    const Pixel *pixels = context;
    const int first = *(const int *)a;
    const int second = *(const int *)b;
    if (pixels[first].strength != pixels[second].strength)
        return pixels[first].strength > pixels[second].strength ? -1 : 1;
    return second - first;
}

enum { MAX_NEIGHBOURS = 4 * HARRIS_MAX_DISTANCE * HARRIS_MAX_DISTANCE };

static int find_neighbours(const HarrisCorners *op, Pixel *pixel, int x, int y,
                           Pixel **neighbours) {
    const double distance = op->min_distance;
    const int reach = (int)distance;
    int count = 0;
    for (int down = -reach; down <= reach; down++) {
        for (int right = -reach; right <= reach; right++) {
            const int square = right * right + down * down;
            if (square > 0 && square < distance * distance &&
                is_within(op->shape, 0, x + right, y + down))
                neighbours[count++] = &pixel[down * op->shape.width + right];
        }
    }
    return count;
}

static AssayCertainty decide(const HarrisCorners *op, Pixel *pixel, int x, int y) {
    Pixel *neighbours[MAX_NEIGHBOURS];
    const int count = find_neighbours(op, pixel, x, y, neighbours);
    bool surely_kept = !pixel->maybe_dropped;
    for (int i = 0; i < count; i++)
        surely_kept &=
            neighbours[i]->surely_dropped ||
            neighbours[i]->strength + neighbours[i]->error < pixel->strength - pixel->error;
    for (int i = 0; i < count; i++) {
        neighbours[i]->dropped |= !pixel->dropped;
        neighbours[i]->surely_dropped |= surely_kept;
    }
    if (surely_kept)
        return ASSAY_SURELY_IN;
    return pixel->dropped ? ASSAY_BARELY_OUT : ASSAY_BARELY_IN;
}

void harris_corners_list(const void *args, int tensor, AssayList *list) {
    (void)tensor;
    const HarrisCorners *op = args;
    Pixel *pixels = score_pixels(op);
    int *order = allocate(assay_elements(op->shape), sizeof *order);
    const int count = find_candidates(op, pixels, order);
    sort_with(order, (size_t)count, sizeof *order, compare_candidates, pixels);
    for (int i = 0; i < count; i++) {
        Pixel *pixel = &pixels[order[i]];
        if (pixel->surely_dropped)
            continue;
        const int x = order[i] % op->shape.width;
        const int y = order[i] / op->shape.width;
        const AssayEntry entry = {
            {x, y, pixel->strength}, {[CORNER_STRENGTH] = pixel->error}, decide(op, pixel, x, y)};
        list->add(list, &entry);
    }
    free(order);
    free(pixels);
}
