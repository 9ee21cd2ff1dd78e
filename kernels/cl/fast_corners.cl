#define RADIUS 3
#define RING 16
#define PAIRS (RING / 2)

constant int RING_X[RING] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};

// The greatest of the arcs' least values, with the ring multiplied by `side`, which is 1 or -1.
// Arcs are taken two at a time: they share eight values, and each has one more at its own end.
int4 best_arc(const int4 *ring, int side) {
    int4 twos[PAIRS];
    int4 fours[PAIRS];
#pragma unroll
    for (int i = 0; i < PAIRS; i++)
        twos[i] = min(side * ring[2 * i + 1], side * ring[(2 * i + 2) % RING]);
#pragma unroll
    for (int i = 0; i < PAIRS; i++)
        fours[i] = min(twos[i], twos[(i + 1) % PAIRS]);
    int4 best = INT_MIN;
#pragma unroll
    for (int i = 0; i < PAIRS; i++) {
        const int4 end = max(side * ring[2 * i], side * ring[(2 * i + 9) % RING]);
        best = max(best, min(min(fours[i], fours[(i + 2) % PAIRS]), end));
    }
    return best;
}

// Every arc holds one of each two opposite values, so a few of those limit best_arc().
int4 arc_limit(const int4 *ring, int side) {
    int4 limit = INT_MAX;
#pragma unroll
    for (int i = 0; i < PAIRS; i += 2)
        limit = min(limit, max(side * ring[i], side * ring[i + PAIRS]));
    return limit;
}

// Some number below the threshold for a pixel that is no corner.
int4 quad_strengths(TENSOR(const uchar, src), int2 at, int4 shape, int threshold) {
    if (!is_within(at, shape, 0))
        return -1;
    uint3 lines[2 * RADIUS + 1];
#pragma unroll
    for (int j = -RADIUS; j <= RADIUS; j++)
        lines[RADIUS + j] = LOAD_LINE(src, (int4)(at, 0, 0), j, shape, 0);
    // A pixel lies as far down as the one a quarter turn back lies to the right.
    int4 ring[RING];
#pragma unroll
    for (int i = 0; i < RING; i++)
        ring[i] = line_pixels(lines[RADIUS + RING_X[(i + 3 * RING / 4) % RING]], RING_X[i]);
    const int4 centre = line_pixels(lines[RADIUS], 0);
    if (!any(max(arc_limit(ring, 1) - centre, arc_limit(ring, -1) + centre) > threshold))
        return -1;
    return max(best_arc(ring, 1) - centre, best_arc(ring, -1) + centre) - 1;
}

kernel void fast_corners(LIST(float, corners), TENSOR(const uchar, src), int4 shape, int threshold,
                         int suppress) {
    local float strengths[TILE_PIXELS];
    local int tally;
    for (int place = 4 * get_local_id(0); place < TILE_PIXELS; place += 4 * LOCAL_X)
        vstore4(convert_float4(quad_strengths(src, src_layout, in_image(place), shape, threshold)),
                0, strengths + place);
    list_corners(LIST_ARGS(corners), &tally, strengths, shape, RADIUS + suppress, threshold - 1,
                 suppress);
}
