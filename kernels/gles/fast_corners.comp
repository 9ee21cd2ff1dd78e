U8_IMAGE(src, 3)
layout(location = 4) uniform ivec4 shape;
layout(location = 5) uniform int threshold;
layout(location = 6) uniform int suppress;

const int RADIUS = 3;
const int RING = 16;
const int PAIRS = RING / 2;
const int RING_X[] = int[](0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1);

ivec4 ring[RING];

// The greatest of the arcs' least values, with the ring multiplied by `side`, which is 1 or -1.
// Arcs are taken two at a time: they share eight values, and each has one more at its own end.
ivec4 best_arc(int side) {
    ivec4 twos[PAIRS];
    ivec4 fours[PAIRS];
    for (int i = 0; i < PAIRS; i++)
        twos[i] = min(side * ring[2 * i + 1], side * ring[(2 * i + 2) % RING]);
    for (int i = 0; i < PAIRS; i++)
        fours[i] = min(twos[i], twos[(i + 1) % PAIRS]);
    ivec4 best = ivec4(-255);
    for (int i = 0; i < PAIRS; i++) {
        ivec4 end = max(side * ring[2 * i], side * ring[(2 * i + 9) % RING]);
        best = max(best, min(min(fours[i], fours[(i + 2) % PAIRS]), end));
    }
    return best;
}

// Every arc holds one of each two opposite values, so a few of those limit best_arc().
ivec4 arc_limit(int side) {
    ivec4 limit = ivec4(255);
    for (int i = 0; i < PAIRS; i += 2)
        limit = min(limit, max(side * ring[i], side * ring[i + PAIRS]));
    return limit;
}

// Some number below the threshold for a pixel that is no corner.
ivec4 quad_strengths(ivec2 at) {
    if (!is_within(at, shape, 0))
        return ivec4(-1);
    uvec3 lines[2 * RADIUS + 1];
    for (int j = -RADIUS; j <= RADIUS; j++)
        lines[RADIUS + j] = src_line(ivec4(at, 0, 0), j, shape, 0);
    // A pixel lies as far down as the one a quarter turn back lies to the right.
    for (int i = 0; i < RING; i++)
        ring[i] = line_pixels(lines[RADIUS + RING_X[(i + 3 * RING / 4) % RING]], RING_X[i]);
    ivec4 centre = line_pixels(lines[RADIUS], 0);
    if (!any(greaterThan(max(arc_limit(1) - centre, arc_limit(-1) + centre), ivec4(threshold))))
        return ivec4(-1);
    return max(best_arc(1) - centre, best_arc(-1) + centre) - 1;
}

void main() {
    for (int place = 4 * int(gl_LocalInvocationIndex); place < TILE_PIXELS; place += 4 * LOCAL_X) {
        ivec4 quad = quad_strengths(in_image(place));
        for (int i = 0; i < 4; i++)
            strengths[place + i] = float(quad[i]);
    }
    list_corners(shape, RADIUS + suppress, float(threshold - 1), suppress != 0);
}
