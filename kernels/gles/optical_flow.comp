// One level of Lucas-Kanade, as reference/optical_flow.h defines it. A work-item walks down one
// column of the window, whose sums fit 32 bits. Every work-item then adds up the columns and takes
// the same decisions, so that control flow stays uniform.
const int TICKS = 1 << TICK_BITS;
const int WEIGHT_BITS = 2 * TICK_BITS;

// A tensor that takes one storage block, where TENSOR takes two.
// clang-format off
#define WORDS(access, name, place) \
    layout(std430, binding = place) access buffer name##_block { uint name##_words[]; }; \
    layout(location = place) uniform ivec4 name##_layout;
#define FRAME(name, place) \
    WORDS(readonly, name, place) \
    int name##_pixel(int x, int y) { \
        int i = element_index(name##_layout, ivec4(x, y, 0, 0)); \
        return int(bitfieldExtract(name##_words[i >> 2], (i & 3) * 8, 8)); \
    }
// clang-format on

FRAME(before, 0)
FRAME(after, 1)
WORDS(readonly, points, 2)
WORDS(READ_WRITE, motions, 3)
WORDS(writeonly, dst, 4)
WORDS(READ_WRITE, tracked, 5)
layout(location = 6) uniform ivec4 frame;
layout(location = 7) uniform ivec4 size; // of this level
layout(location = 8) uniform int count;
layout(location = 9) uniform int level;
layout(location = 10) uniform int levels;
layout(location = 11) uniform int window;
layout(location = 12) uniform int iterations;
layout(location = 13) uniform int small_step;

shared uint gradients[LOCAL_X * LOCAL_X];
shared ivec3 sums[LOCAL_X];

struct Totals {
    Wide x, y, z;
};

// A work-item's share of the window in `before`.
struct Column {
    ivec3 products; // of the gradients: xx, xy and yy
    ivec2 weighted; // the sum of I g, so that I need not be kept
};

int lane() {
    return int(gl_LocalInvocationID.x);
}

bool fits(ivec2 centre) {
    int reach = window / 2;
    return all(greaterThanEqual(centre, ivec2(reach * TICKS))) &&
           all(lessThan(centre, (size.xy - 1 - reach) * TICKS));
}

// The first pixel of the work-item's column.
ivec2 column_top(ivec2 centre) {
    return (centre >> TICK_BITS) - window / 2 + ivec2(lane(), 0);
}

// Three neighbouring values between the pixels of a row of `before`, times TICKS.
ivec3 values_across(ivec2 at, int right) {
    int y = clamp(at.y, 0, size.y - 1);
    ivec4 pixels = ivec4(before_pixel(max(at.x - 1, 0), y), before_pixel(at.x, y),
                         before_pixel(at.x + 1, y), before_pixel(min(at.x + 2, size.x - 1), y));
    return pixels.xyz * TICKS + (pixels.yzw - pixels.xyz) * right;
}

int rounded(int value, int bits) {
    return (value + (1 << (bits - 1))) >> bits;
}

int smoothed(ivec3 values) {
    return 3 * (values.x + values.z) + 10 * values.y;
}

// Nothing is rounded until the end, so the gradients of the samples are the samples of the
// gradients.
Column take_column(ivec2 centre) {
    Column column = Column(ivec3(0), ivec2(0));
    ivec2 top = column_top(centre);
    ivec2 part = centre & (TICKS - 1);
    ivec3 upper = ivec3(0);
    ivec3 above = ivec3(0);
    ivec3 line = ivec3(0);
    // Three rows go by before the first sample has all that it needs.
    for (int y = -3; y < window; y++) {
        ivec3 lower = values_across(top + ivec2(0, y + 2), part.x);
        ivec3 below = upper * TICKS + (lower - upper) * part.y;
        if (y >= 0) {
            ivec3 across = ivec3(above.z - above.x, line.z - line.x, below.z - below.x);
            ivec2 g = ivec2(rounded(smoothed(across), WEIGHT_BITS),
                            rounded(smoothed(below - above), WEIGHT_BITS));
            gradients[y * LOCAL_X + lane()] = pack_s16s(g);
            column.products += g.xxy * g.xyy;
            column.weighted += rounded(line.y, WEIGHT_BITS - SAMPLE_BITS) * g;
        }
        upper = lower;
        above = line;
        line = below;
    }
    return column;
}

// One such value of `after`.
int value_across(ivec2 at, int right) {
    int left = after_pixel(at.x, at.y);
    return left * TICKS + (after_pixel(at.x + 1, at.y) - left) * right;
}

// The column's sum of (I - J) g.
ivec2 compare_column(Column column, ivec2 centre) {
    ivec2 top = column_top(centre);
    ivec2 part = centre & (TICKS - 1);
    ivec2 sum = column.weighted;
    int upper = value_across(top, part.x);
    for (int y = 0; y < window; y++) {
        int lower = value_across(top + ivec2(0, y + 1), part.x);
        int value = rounded(upper * TICKS + (lower - upper) * part.y, WEIGHT_BITS - SAMPLE_BITS);
        sum -= value * unpack_s16s(gradients[y * LOCAL_X + lane()]);
        upper = lower;
    }
    return sum;
}

// The whole of a sum, from its low word and the sum of its terms' top 16 bits. The terms' other
// bits add up to less than a word.
Wide widened(int low, int tops) {
    int high = (tops >> 16) + int(uint(low) < uint(tops << 16));
    return Wide(ivec3(low, high, high >> 31));
}

Totals add_columns(ivec3 own) {
    sums[lane()] = own;
    memoryBarrierShared();
    barrier();
    ivec3 low = ivec3(0);
    ivec3 tops = ivec3(0);
    for (int x = 0; x < window; x++) {
        low += sums[x];
        tops += sums[x] >> 16;
    }
    memoryBarrierShared();
    barrier();
    return Totals(widened(low.x, tops.x), widened(low.y, tops.y), widened(low.z, tops.z));
}

// `matrix` holds xx, xy and yy.
bool is_textured(Totals matrix) {
    Wide least = wide(LEAST_TEXTURE * window * window);
    Wide xx = wide_subtract(matrix.x, least);
    Wide yy = wide_subtract(matrix.z, least);
    return !wide_is_negative(xx | yy | wide_cross(xx, yy, matrix.y, matrix.y));
}

ivec2 solve(Totals matrix, Totals mismatch) {
    Wide divisor = wide_cross(matrix.x, matrix.z, matrix.y, matrix.y);
    Wide x = wide_multiply(mismatch.x, wide(TICKS));
    Wide y = wide_multiply(mismatch.y, wide(TICKS));
    return ivec2(wide_round_quotient(wide_cross(matrix.z, x, matrix.y, y), divisor),
                 wide_round_quotient(wide_cross(matrix.x, y, matrix.y, x), divisor));
}

// Moves `centre` until the window at `start` matches there. Returns false if the level fails.
bool refine(ivec2 start, inout ivec2 centre) {
    bool holds = fits(start);
    Column column = Column(ivec3(0), ivec2(0));
    if (holds && lane() < window)
        column = take_column(start);
    Totals matrix = add_columns(column.products);
    holds = holds && is_textured(matrix);
    ivec2 last = ivec2(0);
    bool is_done = false;
    for (int i = 0; i < iterations && holds && !is_done; i++) {
        holds = fits(centre);
        ivec2 own = holds && lane() < window ? compare_column(column, centre) : ivec2(0);
        ivec2 move = solve(matrix, add_columns(ivec3(own, 0)));
        ivec2 sides = min(abs(move), 2 * TICKS); // a small step is at most a pixel long
        bool is_small = sides.x * sides.x + sides.y * sides.y <= small_step;
        bool swings = !is_small && i > 0 && all(lessThanEqual(abs(move + last), ivec2(1)));
        centre += swings ? move - (move >> 1) : move;
        is_done = is_small || swings;
        last = move;
    }
    return holds;
}

// A point outside the frame is put at 0, where no window fits.
ivec2 to_ticks(vec2 place) {
    bool is_inside = !any(isnan(place)) && all(greaterThanEqual(place, vec2(0.0))) &&
                     all(lessThan(place, vec2(frame.xy)));
    return is_inside ? (ivec2(place * float(2 * TICKS)) + 1) >> 1 : ivec2(0);
}

void main() {
    int index = int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x);
    ivec4 at = ivec4(0, min(index, count - 1), 0, 0);
    uvec2 given = uvec2(points_words[AT(points, at)], points_words[AT(points, at) + 1]);
    ivec2 start = to_ticks(uintBitsToFloat(given)) >> level;
    ivec2 centre = start;
    if (level < levels - 1) {
        int from = AT(motions, at + ivec4(0, 0, ~level & 1, 0));
        centre += 2 * ivec2(motions_words[from], motions_words[from + 1]);
    }
    bool holds = refine(start, centre);
    if (lane() > 0 || index >= count)
        return;
    if (level > 0) {
        int to = AT(motions, at + ivec4(0, 0, level & 1, 0));
        motions_words[to] = uint(centre.x - start.x);
        motions_words[to + 1] = uint(centre.y - start.y);
        return;
    }
    uvec2 place = holds ? floatBitsToUint(ldexp(vec2(centre), ivec2(-TICK_BITS))) : given;
    dst_words[AT(dst, at)] = place.x;
    dst_words[AT(dst, at) + 1] = place.y;
    int word = AT(tracked, at) >> 2;
    tracked_words[word] = bitfieldInsert(tracked_words[word], uint(holds), 0, 8);
}
