U8_OUTPUT(dst, 0)
TENSOR(writeonly, parents, 1)
SOBEL_IMAGE(src, 2)
layout(location = 3) uniform ivec4 shape;
layout(location = 4) uniform int border;
layout(location = 5) uniform int is_l2;
layout(location = 6) uniform int rim;
layout(location = 7) uniform int low;
layout(location = 8) uniform int high;

// The marks of hysteresis.comp.
const int FAINT = 1;
const int EDGE = 255;

// A slope is a magnitude, above the step from a place in the tile to the next in its direction.
const int STEP_BITS = 7;
shared int slopes[TILE_PIXELS];

// F32 comes within 1 of the rounded root. The remainder is small, so it survives wrapping round.
int rounded_hypot(ivec2 sides) {
    int root = int(length(vec2(sides)) + 0.5);
    int rest = sides.x * sides.x + sides.y * sides.y - root * root;
    return root + int(rest > root) - int(rest < 0 && -rest >= root);
}

// Whether b < a * tan(22.5 degrees), which is (a + b)^2 < 2 * a^2. Where the difference of those
// squares could wrap round, F32 is sure of its sign.
bool is_near_axis(int a, int b) {
    float rough = float(a + b) * float(a + b) - 2.0 * float(a) * float(a);
    return RADIUS == 3 && abs(rough) > 1e9 ? rough < 0.0 : (a + b) * (a + b) - 2 * a * a < 0;
}

int slope_of(int dx, int dy) {
    ivec2 sides = abs(ivec2(dx, dy));
    int diagonal = (dx ^ dy) < 0 ? TILE_WIDTH - 1 : TILE_WIDTH + 1;
    int next = is_near_axis(sides.x, sides.y)   ? 1
               : is_near_axis(sides.y, sides.x) ? TILE_WIDTH
                                                : diagonal;
    return (is_l2 != 0 ? rounded_hypot(sides) : sides.x + sides.y) << STEP_BITS | next;
}

int mark_of(int place) {
    int magnitude = slopes[place] >> STEP_BITS;
    int next = slopes[place] & ((1 << STEP_BITS) - 1);
    if (magnitude <= low ||
        magnitude <= max(slopes[place - next], slopes[place + next]) >> STEP_BITS)
        return 0;
    return magnitude > high ? EDGE : FAINT;
}

void main() {
    int id = int(gl_LocalInvocationIndex);
    for (int place = 4 * id; place < TILE_PIXELS; place += 4 * LOCAL_X) {
        Gradients quad = src_bordered_quad(in_image(place), shape, border, ivec2(border, 0));
        for (int i = 0; i < 4; i++)
            slopes[place + i] = slope_of(quad.dx[i], quad.dy[i]);
    }
    barrier();
    for (int place = 4 * id; place < TILE_PIXELS; place += 4 * LOCAL_X) {
        ivec2 at = in_image(place);
        if (!is_inner(place) || !is_within(at, shape, 0))
            continue;
        int pixel = at.y * shape.x + at.x;
        ivec4 marks;
        for (int i = 0; i < 4; i++) {
            marks[i] = is_within(at + ivec2(i, 0), shape, rim) ? mark_of(place + i) : 0;
            if (marks[i] == FAINT)
                parents_words[pixel + i] = uint(pixel + i);
        }
        dst_store(AT(dst, ivec4(at, 0, 0)), shape.x - at.x, marks);
    }
}
