#include "reference/warp.h"

#include <math.h>

// If more pixels than this are in reach, they are assumed to hold every value.
enum { MAX_SEARCHED = 1024 };

// Clamps a coordinate to one pixel outside the image, since the border is the same further out. NaN
// becomes -1.
static double within_border(double coordinate, int size) {
    if (!(coordinate > -1))
        return -1;
    return coordinate < size ? coordinate : size;
}

static double pixel(const Warp *warp, AssayPoint plane, int x, int y) {
    return border_get(&warp->src, warp->border, (AssayPoint){x, y, plane.z, plane.n});
}

double warp_sample(const Warp *warp, AssayPoint at, WarpPosition position) {
    const double x = within_border(position.x, warp->shape.width);
    const double y = within_border(position.y, warp->shape.height);
    const int left = (int)floor(x);
    const int top = (int)floor(y);
    if (warp->interpolation == WARP_NEAREST)
        return pixel(warp, at, left, top);
    double rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = (1 - (x - left)) * pixel(warp, at, left, top + i) +
                  (x - left) * pixel(warp, at, left + 1, top + i);
    return (1 - (y - top)) * rows[0] + (y - top) * rows[1];
}

// Along one axis, the pixels that get weight from some coordinate within its drift.
typedef struct {
    int first, last;
} Reach;

static Reach reach_of(const Warp *warp, double coordinate, double drift, int size) {
    const double highest = within_border(coordinate + drift, size);
    return (Reach){(int)floor(within_border(coordinate - drift, size)),
                   (int)(warp->interpolation == WARP_NEAREST ? floor(highest) : ceil(highest))};
}

typedef struct {
    double lowest, highest;
} Extremes;

static Extremes extremes_in(const Warp *warp, AssayPoint plane, Reach columns, Reach rows) {
    if ((double)(columns.last - columns.first + 1) * (rows.last - rows.first + 1) > MAX_SEARCHED)
        return (Extremes){0, UINT8_MAX};
    int lowest = UINT8_MAX;
    int highest = 0;
    for (int y = rows.first; y <= rows.last; y++)
        for (int x = columns.first; x <= columns.last; x++) {
            const int value = (int)pixel(warp, plane, x, y);
            lowest = assay_min(lowest, value);
            highest = assay_max(highest, value);
        }
    return (Extremes){lowest, highest};
}

// NEAREST may give any pixel in reach, so it is exact unless the drift crosses into another.
// BILINEAR is continuous: along each axis it moves by at most the drift times their spread.
double warp_bound(const Warp *warp, const AssayElement *element, WarpPosition position,
                  WarpPosition drift) {
    if (!isfinite(position.x) || !isfinite(position.y))
        return INFINITY;
    const Reach columns = reach_of(warp, position.x, drift.x, warp->shape.width);
    const Reach rows = reach_of(warp, position.y, drift.y, warp->shape.height);
    if (warp->border.mode == BORDER_UNDEFINED &&
        (columns.first < 0 || columns.last >= warp->shape.width || rows.first < 0 ||
         rows.last >= warp->shape.height))
        return INFINITY;
    const Extremes near = extremes_in(warp, element->at, columns, rows);
    const double farthest = fmax(near.highest - element->value, element->value - near.lowest);
    if (warp->interpolation == WARP_NEAREST)
        return farthest;
    return 0.5 + fmin((drift.x + drift.y) * (near.highest - near.lowest), farthest);
}
