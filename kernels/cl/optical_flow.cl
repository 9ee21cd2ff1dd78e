// One level of Lucas-Kanade, as reference/optical_flow.h defines it. A work-item walks down one
// column of the window, whose sums fit 32 bits. Every work-item then adds up the columns and takes
// the same decisions, so that control flow stays uniform.
enum { TICKS = 1 << TICK_BITS, WEIGHT_BITS = 2 * TICK_BITS };

typedef struct {
    global const uchar *pixels;
    int stride;
    int2 size;
} Image;

typedef struct {
    Wide x, y, z;
} Totals;

// A work-item's share of the window in `before`.
typedef struct {
    local short2 *gradients; // LOCAL_X apart
    int3 products;           // of the gradients: xx, xy and yy
    int2 weighted;           // the sum of I g, so that I need not be kept
} Column;

bool fits(Image image, int window, int2 centre) {
    const int reach = window / 2;
    return all(centre >= reach * TICKS) && all(centre < (image.size - 1 - reach) * TICKS);
}

// The first pixel of the work-item's column.
int2 column_top(int window, int2 centre) {
    return (centre >> TICK_BITS) - window / 2 + (int2)((int)get_local_id(0), 0);
}

// Three neighbouring values between the pixels of a row, times TICKS.
int3 values_across(Image image, int2 at, int right) {
    global const uchar *row = image.pixels + clamp(at.y, 0, image.size.y - 1) * image.stride;
    const int4 pixels = (int4)(row[max(at.x - 1, 0)], row[at.x], row[at.x + 1],
                               row[min(at.x + 2, image.size.x - 1)]);
    return pixels.xyz * TICKS + (pixels.yzw - pixels.xyz) * right;
}

int rounded(int value, int bits) {
    return (value + (1 << (bits - 1))) >> bits;
}

int smoothed(int3 values) {
    return 3 * (values.x + values.z) + 10 * values.y;
}

// Nothing is rounded until the end, so the gradients of the samples are the samples of the
// gradients.
Column take_column(local short2 *gradients, Image image, int window, int2 centre) {
    Column column = {gradients, (int3)(0), (int2)(0)};
    const int2 top = column_top(window, centre);
    const int2 part = centre & (TICKS - 1);
    int3 upper = (int3)(0);
    int3 above = (int3)(0);
    int3 line = (int3)(0);
    // Three rows go by before the first sample has all that it needs.
    for (int y = -3; y < window && get_local_id(0) < window; y++) {
        const int3 lower = values_across(image, top + (int2)(0, y + 2), part.x);
        const int3 below = upper * TICKS + (lower - upper) * part.y;
        if (y >= 0) {
            const int3 across = (int3)(above.z - above.x, line.z - line.x, below.z - below.x);
            const int2 g = (int2)(rounded(smoothed(across), WEIGHT_BITS),
                                  rounded(smoothed(below - above), WEIGHT_BITS));
            gradients[y * LOCAL_X] = convert_short2(g);
            column.products += g.xxy * g.xyy;
            column.weighted += rounded(line.y, WEIGHT_BITS - SAMPLE_BITS) * g;
        }
        upper = lower;
        above = line;
        line = below;
    }
    return column;
}

int value_across(global const uchar *pixels, int right) {
    return pixels[0] * TICKS + (pixels[1] - pixels[0]) * right;
}

// The column's sum of (I - J) g.
int2 compare_column(Column column, Image image, int window, int2 centre) {
    if (get_local_id(0) >= window)
        return (int2)(0);
    const int2 top = column_top(window, centre);
    const int2 part = centre & (TICKS - 1);
    global const uchar *pixels = image.pixels + top.y * image.stride + top.x;
    int2 sum = column.weighted;
    int upper = value_across(pixels, part.x);
    for (int y = 0; y < window; y++) {
        const int lower = value_across(pixels + (y + 1) * image.stride, part.x);
        const int value =
            rounded(upper * TICKS + (lower - upper) * part.y, WEIGHT_BITS - SAMPLE_BITS);
        sum -= value * convert_int2(column.gradients[y * LOCAL_X]);
        upper = lower;
    }
    return sum;
}

Wide widened(long value) {
    return (Wide)((uint)value, (uint)(value >> 32), (uint)(value >> 63));
}

Totals add_columns(local int3 *sums, int window, int3 own) {
    sums[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    long3 total = (long3)(0);
    for (int x = 0; x < window; x++)
        total += convert_long3(sums[x]);
    barrier(CLK_LOCAL_MEM_FENCE);
    const Totals totals = {widened(total.x), widened(total.y), widened(total.z)};
    return totals;
}

// `matrix` holds xx, xy and yy.
bool is_textured(Totals matrix, int window) {
    const Wide least = wide(LEAST_TEXTURE * window * window);
    const Wide xx = wide_subtract(matrix.x, least);
    const Wide yy = wide_subtract(matrix.z, least);
    return !wide_is_negative(xx | yy | wide_cross(xx, yy, matrix.y, matrix.y));
}

int2 solve(Totals matrix, Totals mismatch) {
    const Wide determinant = wide_cross(matrix.x, matrix.z, matrix.y, matrix.y);
    const Wide x = wide_multiply(mismatch.x, wide(TICKS));
    const Wide y = wide_multiply(mismatch.y, wide(TICKS));
    return (int2)(wide_round_quotient(wide_cross(matrix.z, x, matrix.y, y), determinant),
                  wide_round_quotient(wide_cross(matrix.x, y, matrix.y, x), determinant));
}

kernel void track(TENSOR(const uchar, before), TENSOR(const uchar, after),
                  TENSOR(const float, points), TENSOR(int, motions), TENSOR(float, dst),
                  TENSOR(uchar, tracked), int4 frame, int4 size, int count, int level, int levels,
                  int window, int iterations, int small_step) {
    local short2 gradients[LOCAL_X * LOCAL_X];
    local int3 sums[LOCAL_X];
    const int index = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    const int4 at = (int4)(0, min(index, count - 1), 0, 0);
    const Image old = {AT(before, (int4)(0)), before_layout.y, size.xy};
    const Image now = {AT(after, (int4)(0)), after_layout.y, size.xy};
    const float2 given = vload2(0, AT(points, at));
    const bool is_inside = all(given >= 0.0F) && all(given < convert_float2(frame.xy));
    const int2 point = is_inside ? (convert_int2(given * (2 * TICKS)) + 1) >> 1 : (int2)(0);
    const int2 start = point >> level;
    int2 centre = start;
    if (level < levels - 1)
        centre += 2 * vload2(0, AT(motions, at + (int4)(0, 0, ~level & 1, 0)));

    // A point that has failed goes on to the barriers with an empty window.
    bool holds = is_inside && fits(old, window, start);
    const Column column = take_column(gradients + get_local_id(0), old, holds ? window : 0, start);
    const Totals matrix = add_columns(sums, window, column.products);
    holds = holds && is_textured(matrix, window);
    int2 last = (int2)(0);
    bool is_done = false;
    for (int i = 0; i < iterations && holds && !is_done; i++) {
        holds = fits(now, window, centre);
        const int2 own = compare_column(column, now, holds ? window : 0, centre);
        const int2 step = solve(matrix, add_columns(sums, window, (int3)(own, 0)));
        const bool is_small = (long)step.x * step.x + (long)step.y * step.y <= small_step;
        const bool swings = !is_small && i > 0 && all(abs(step + last) <= 1U);
        centre += swings ? step - (step >> 1) : step;
        is_done = is_small || swings;
        last = step;
    }

    if (get_local_id(0) > 0 || index >= count)
        return;
    if (level > 0) {
        vstore2(centre - start, 0, AT(motions, at + (int4)(0, 0, level & 1, 0)));
        return;
    }
    vstore2(holds ? convert_float2(centre) * ldexp(1.0F, -TICK_BITS) : given, 0, AT(dst, at));
    *AT(tracked, at) = holds;
}
