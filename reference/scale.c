#include "reference/scale.h"

#include <float.h>
#include <math.h>

typedef struct {
    int64_t in, out;
} Axis;

// Along one axis, the input pixels that an output pixel depends on. BILINEAR samples at `fraction`
// past the first.
typedef struct {
    int first, last;
    double fraction;
} Window;

static Axis horizontal(const Scale *op) {
    return (Axis){op->shape.width, op->out_shape.width};
}

static Axis vertical(const Scale *op) {
    return (Axis){op->shape.height, op->out_shape.height};
}

// Positions are counted in units of 1 / (2 * out) of a pixel, which makes them exact integers.
static int pixel_below(Axis axis, int64_t position) {
    return (int)(position / (2 * axis.out) - (position % (2 * axis.out) < 0));
}

static int pixel_above(Axis axis, int64_t position) {
    return -pixel_below(axis, -position);
}

static Window area_window(Axis axis, int64_t centre) {
    const int64_t pixel = 2 * axis.out;
    const int64_t reach = pixel_above(axis, axis.in) * pixel;
    Window window = {assay_max(pixel_below(axis, centre - reach), -1)};
    int64_t last = centre + reach;
    while (last > axis.in * pixel)
        last -= pixel;
    window.last = pixel_below(axis, last);
    return window;
}

static Window window_of(const Scale *op, Axis axis, int i) {
    const int64_t corner = 2 * axis.in * i;
    const int64_t half_pixel = axis.out;
    const bool is_centred = op->sampling == SCALE_CENTER;
    if (scale_method(op) == SCALE_NEAREST) {
        const int pixel = pixel_below(axis, is_centred ? corner + axis.in : corner);
        return (Window){pixel, pixel};
    }
    if (scale_method(op) == SCALE_AREA)
        return area_window(axis, corner + axis.in - half_pixel);
    const int64_t position = is_centred ? corner + axis.in - half_pixel : corner;
    const int first = pixel_below(axis, position);
    return (Window){first, pixel_above(axis, position),
                    (double)(position - 2 * axis.out * first) / (double)(2 * axis.out)};
}

static int window_size(Window window) {
    return window.last - window.first + 1;
}

AssayPad scale_rim(const Scale *op) {
    AssayPad rim = {0};
    for (int x = 0; x < op->out_shape.width; x++) {
        const Window columns = window_of(op, horizontal(op), x);
        rim.left += columns.first < 0;
        rim.right += columns.first >= 0 && columns.last >= op->shape.width;
    }
    for (int y = 0; y < op->out_shape.height; y++) {
        const Window rows = window_of(op, vertical(op), y);
        rim.top += rows.first < 0;
        rim.bottom += rows.first >= 0 && rows.last >= op->shape.height;
    }
    return rim;
}

static double share_of_axis(const Scale *op, Axis axis) {
    if (axis.out >= axis.in)
        return 1;
    double pixels = 0;
    int counted = 0;
    for (int i = 0; i < axis.out; i++) {
        const Window window = window_of(op, axis, i);
        const int end = assay_clamp(window.last + 1, counted, (int)axis.in);
        pixels += end - assay_clamp(window.first, counted, end);
        counted = end;
    }
    return pixels / (double)axis.in;
}

double scale_share_read(const void *args, const AssayTensor *input) {
    (void)input;
    const Scale *op = args;
    return share_of_axis(op, horizontal(op)) * share_of_axis(op, vertical(op));
}

static double pixel(const Scale *op, AssayPoint plane, int x, int y) {
    return border_get(&op->src, op->border, (AssayPoint){x, y, plane.z, plane.n});
}

typedef struct {
    double mean, mean_magnitude, lowest, highest;
} Summary;

static Summary summarise(const Scale *op, AssayPoint plane, Window columns, Window rows) {
    double sum = 0;
    double magnitude = 0;
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int y = rows.first; y <= rows.last; y++)
        for (int x = columns.first; x <= columns.last; x++) {
            const double value = pixel(op, plane, x, y);
            sum += value;
            magnitude += fabs(value);
            lowest = fmin(lowest, value);
            highest = fmax(highest, value);
        }
    const double count = (double)window_size(columns) * window_size(rows);
    return (Summary){sum / count, magnitude / count, lowest, highest};
}

static double interpolate_row(const Scale *op, AssayPoint plane, Window columns, int y) {
    return (1 - columns.fraction) * pixel(op, plane, columns.first, y) +
           columns.fraction * pixel(op, plane, columns.last, y);
}

double scale_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Scale *op = args;
    const Window columns = window_of(op, horizontal(op), at.x);
    const Window rows = window_of(op, vertical(op), at.y);
    if (scale_method(op) == SCALE_NEAREST)
        return pixel(op, at, columns.first, rows.first);
    if (scale_method(op) == SCALE_BILINEAR)
        return (1 - rows.fraction) * interpolate_row(op, at, columns, rows.first) +
               rows.fraction * interpolate_row(op, at, columns, rows.last);
    const double mean = summarise(op, at, columns, rows).mean;
    return assay_types[op->type].is_float ? mean : trunc(mean);
}

// How far a position computed in F32 may be off. The ratio costs 5 unit roundoffs with a GPU's
// division, and the product and the subtraction cost one each, all relative to the position plus
// 1/2.
static double drift(Window window) {
    return 7 * ASSAY_UNIT * (window.first + window.fraction + 0.5);
}

// The pixels that a kernel may read, given that its position may be off.
static Window widen(Window window) {
    const double position = window.first + window.fraction;
    return (Window){(int)floor(position - drift(window)), (int)floor(position + drift(window)) + 1};
}

// Along each axis, the result moves by at most the drift times the range of the pixels in reach.
// The interpolation a + f (b - a) then rounds f and two values up to twice the largest pixel, and
// one no larger than it, which makes 7 unit roundoffs for each axis. The form (1 - f) a + f b makes
// fewer.
static double bilinear_bound(const Scale *op, AssayPoint at, Window columns, Window rows) {
    const Summary near = summarise(op, at, widen(columns), widen(rows));
    return (drift(columns) + drift(rows)) * (near.highest - near.lowest) +
           14 * ASSAY_UNIT * fmax(near.highest, -near.lowest);
}

// A kernel may divide the sum, or weigh each pixel or each axis by a reciprocal, so no data is
// exact. Two reciprocals and their products make 12 roundoffs on a GPU.
static double area_bound(const Scale *op, AssayPoint at, Window columns, Window rows) {
    const double count = (double)window_size(columns) * window_size(rows);
    return assay_sum_bound(ASSAY_DATA_ARBITRARY, count + 12,
                           summarise(op, at, columns, rows).mean_magnitude);
}

double scale_bound(const void *args, const AssayElement *element) {
    const Scale *op = args;
    const ScaleInterpolation method = scale_method(op);
    if (method == SCALE_NEAREST)
        return 0;
    if (!assay_types[op->type].is_float)
        return method == SCALE_BILINEAR ? 0.5 : 0;
    const AssayPoint at = element->at;
    const Window columns = window_of(op, horizontal(op), at.x);
    const Window rows = window_of(op, vertical(op), at.y);
    const double flushed = 4 * (double)FLT_MIN; // GPUs take subnormal products for zero
    return flushed + (method == SCALE_BILINEAR ? bilinear_bound(op, at, columns, rows)
                                               : area_bound(op, at, columns, rows));
}
