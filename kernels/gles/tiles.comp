// The overlapping tiles of kernels/gpu/tiles.h. Places in a tile are numbered row by row.
const int TILE_WIDTH = 64;
const int TILE_HEIGHT = 16;
const int TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT;
const ivec2 MARGIN = ivec2(4, 1);
const ivec2 INNER = ivec2(TILE_WIDTH, TILE_HEIGHT) - 2 * MARGIN;

ivec2 in_tile(int place) {
    return ivec2(uint(place) % uint(TILE_WIDTH), uint(place) / uint(TILE_WIDTH));
}

ivec2 in_image(int place) {
    return ivec2(gl_WorkGroupID.xy) * INNER - MARGIN + in_tile(place);
}

bool is_between(ivec2 at, ivec2 first, ivec2 end) {
    return all(greaterThanEqual(at, first)) && all(lessThan(at, end));
}

bool is_inner(int place) {
    return is_between(in_tile(place), MARGIN, MARGIN + INNER);
}

bool is_within(ivec2 at, ivec4 shape, int rim) {
    return is_between(at, ivec2(rim), shape.xy - rim);
}
