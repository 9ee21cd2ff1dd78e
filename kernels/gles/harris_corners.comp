// The gradients cover the tile, and the REACH rows above and below it. A work-item then scores a
// stretch of one column, whose pixels share the sums along the rows.
SOBEL_IMAGE(src, 3)
layout(location = 4) uniform ivec4 shape;
layout(location = 5) uniform int border;
layout(location = 6) uniform int rim;
layout(location = 7) uniform float sensitivity;
layout(location = 8) uniform float factor;
layout(location = 9) uniform float threshold;

const int REACH = BLOCK / 2;
const int GRADIENTS = TILE_WIDTH * (TILE_HEIGHT + 2 * REACH);
const int STRETCH = TILE_PIXELS / LOCAL_X;

shared float dx[GRADIENTS];
shared float dy[GRADIENTS];

// Of dx^2, dy^2 and dx * dy.
vec3 sum_along(int middle) {
    vec3 sums = vec3(0.0);
    for (int i = -REACH; i <= REACH; i++) {
        vec2 gradient = vec2(dx[middle + i], dy[middle + i]);
        sums += gradient.xyx * gradient.xyy;
    }
    return sums;
}

// Outside the image strengths are 0, which is below any candidate's.
void score_stretch(int top) {
    vec3 rows[STRETCH + 2 * REACH];
    for (int j = 0; j < STRETCH + 2 * REACH; j++)
        rows[j] = sum_along(top + j * TILE_WIDTH);
    for (int j = 0; j < STRETCH; j++) {
        vec3 sums = rows[j];
        for (int k = 1; k < BLOCK; k++)
            sums += rows[j + k];
        float trace = sums.x + sums.y;
        float strength = sums.x * sums.y - sums.z * sums.z - sensitivity * trace * trace;
        int place = top + j * TILE_WIDTH;
        strengths[place] = is_within(in_image(place), shape, 0) ? strength * factor : 0.0;
    }
}

void main() {
    int id = int(gl_LocalInvocationIndex);
    for (int place = 4 * id; place < GRADIENTS; place += 4 * LOCAL_X) {
        ivec2 at = in_image(place) - ivec2(0, REACH);
        Gradients quad = src_bordered_quad(at, shape, border, ivec2(border));
        for (int i = 0; i < 4; i++) {
            dx[place + i] = float(quad.dx[i]);
            dy[place + i] = float(quad.dy[i]);
        }
    }
    barrier();
    ivec2 own = in_tile(id);
    if (own.x >= REACH && own.x < TILE_WIDTH - REACH)
        score_stretch(own.y * STRETCH * TILE_WIDTH + own.x);
    list_corners(shape, rim, threshold, true);
}
