// Sobel's gradients of four pixels in a row, with masks of this RADIUS.
const int SIZE = 2 * RADIUS + 1;

#if RADIUS == 1
const int SMOOTHING[] = int[](1, 2, 1);
const int DERIVATIVE[] = int[](-1, 0, 1);
#elif RADIUS == 2
const int SMOOTHING[] = int[](1, 4, 6, 4, 1);
const int DERIVATIVE[] = int[](-1, -2, 0, 2, 1);
#else
const int SMOOTHING[] = int[](1, 6, 15, 20, 15, 6, 1);
const int DERIVATIVE[] = int[](-1, -4, -5, 0, 5, 4, 1);
#endif

struct Gradients {
    ivec4 dx, dy;
};

// The masks are separated, so that the four pixels share the sums down the columns.
Gradients sobel_of_lines(uvec3 lines[SIZE]) {
    int sums[SIZE + 3];
    int slopes[SIZE + 3];
    for (int i = 0; i < SIZE + 3; i++) {
        sums[i] = slopes[i] = 0;
        for (int j = 0; j < SIZE; j++) {
            int pixel = line_pixel(lines[j], i - RADIUS);
            sums[i] += SMOOTHING[j] * pixel;
            slopes[i] += DERIVATIVE[j] * pixel;
        }
    }
    ivec4 across = ivec4(0);
    ivec4 down = ivec4(0);
    for (int i = 0; i < SIZE; i++) {
        across += DERIVATIVE[i] * ivec4(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]);
        down += SMOOTHING[i] * ivec4(slopes[i], slopes[i + 1], slopes[i + 2], slopes[i + 3]);
    }
    return Gradients(across, down);
}

ivec4 pick_lanes(ivec4 values, ivec4 lanes) {
    return mix(mix(values.xxxx, values.yyyy, equal(lanes, ivec4(1))),
               mix(values.zzzz, values.wwww, equal(lanes, ivec4(3))), greaterThan(lanes, ivec4(1)));
}

// The start of the image's quad that is nearest to the one at `at`.
ivec4 nearest_quad(ivec2 at, ivec4 shape) {
    return ivec4(clamp(at, ivec2(0), shape.xy - 1) & ivec2(~3, ~0), 0, 0);
}

// The gradients at `at`, given those of the nearest quad.
Gradients add_border(Gradients quad, ivec2 at, ivec4 shape, int border, ivec2 outside) {
    if (at.y >= 0 && at.y < shape.y && at.x >= 0 && at.x + 4 <= shape.x)
        return quad;
    ivec4 wanted = at.x + ivec4(0, 1, 2, 3);
    ivec4 columns = clamp(wanted, 0, shape.x - 1);
    if (border < 0)
        return Gradients(pick_lanes(quad.dx, columns & 3), pick_lanes(quad.dy, columns & 3));
    bvec4 is_outside = at.y < 0 || at.y >= shape.y ? bvec4(true) : notEqual(columns, wanted);
    return Gradients(mix(quad.dx, outside.xxxx, is_outside),
                     mix(quad.dy, outside.yyyy, is_outside));
}

// A U8_IMAGE whose name_quad() gives the gradients at `at`. name_bordered_quad() takes any multiple
// of four, even outside the image. There the gradients are those of the nearest pixel, or `outside`
// if the border is constant.
// clang-format off
#define SOBEL_IMAGE(name, place) \
    U8_IMAGE(name, place) \
    Gradients name##_quad(ivec4 at, ivec4 shape, int border) { \
        uvec3 lines[SIZE]; \
        for (int j = 0; j < SIZE; j++) lines[j] = name##_line(at, j - RADIUS, shape, border); \
        return sobel_of_lines(lines); \
    } \
    Gradients name##_bordered_quad(ivec2 at, ivec4 shape, int border, ivec2 outside) { \
        Gradients nearest = name##_quad(nearest_quad(at, shape), shape, border); \
        return add_border(nearest, at, shape, border, outside); \
    }
// clang-format on
