// The overlapping tiles of kernels/gpu/tiles.h. Places in a tile are numbered row by row.
#define TILE_WIDTH 64
#define TILE_HEIGHT 16
#define TILE_PIXELS (TILE_WIDTH * TILE_HEIGHT)
#define MARGIN ((int2)(4, 1))
#define INNER ((int2)(TILE_WIDTH, TILE_HEIGHT) - 2 * MARGIN)

int2 in_tile(int place) {
    return (int2)(place % TILE_WIDTH, place / TILE_WIDTH);
}

int2 in_image(int place) {
    return (int2)((int)get_group_id(0), (int)get_group_id(1)) * INNER - MARGIN + in_tile(place);
}

bool is_inner(int place) {
    return all((in_tile(place) >= MARGIN) & (in_tile(place) < MARGIN + INNER));
}

bool is_within(int2 at, int4 shape, int rim) {
    return all((at >= rim) & (at < shape.xy - rim));
}
