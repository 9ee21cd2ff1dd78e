#if SIZE == 4
typedef uint element;
#elif SIZE == 2
typedef ushort element;
#else
typedef uchar element;
#endif

#define PER_WORD (4 / SIZE)
#define BITS (8 * SIZE)
#define ROUNDS (TILE / LOCAL_Y)

// The group's corner in the source. Groups go along the rows of dst, so that the parts of a
// cache line are written together. Spare groups get a batch past the last.
int4 tile_origin(int4 shape) {
    const uint across = (shape.x + TILE - 1) / TILE;
    const uint down = (shape.y + TILE - 1) / TILE;
    const uint group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    const uint column = group / down;
    const uint plane = column / across;
    return (int4)(column % across * TILE, group % down * TILE, plane % shape.z, plane / shape.z);
}

// The first `count` elements of a word.
uint load_word(global const element *from, int count) {
    if (count >= PER_WORD && is_aligned(from, 4))
        return *(global const uint *)from;
    uint word = 0;
    for (int i = 0; i < PER_WORD; i++)
        if (i < count)
            word |= (uint)from[i] << BITS * i;
    return word;
}

void store_word(global element *to, int count, uint word) {
    if (count >= PER_WORD && is_aligned(to, 4)) {
        *(global uint *)to = word;
        return;
    }
    for (int i = 0; i < PER_WORD; i++)
        if (i < count)
            to[i] = word >> BITS * i;
}

// A word of the tile's column x, from row y down.
uint column_word(local const uint (*tile)[LOCAL_X + 1], uint x, uint y) {
    uint word = 0;
    for (int i = 0; i < PER_WORD; i++)
        word |= (uint)(element)(tile[y + i][x / PER_WORD] >> x % PER_WORD * BITS) << BITS * i;
    return word;
}

kernel void transpose_tiles(TENSOR(element, dst), TENSOR(const element, src), int4 shape) {
    local uint tile[TILE][LOCAL_X + 1]; // the odd pitch spreads a column over the banks
    const int4 origin = tile_origin(shape);
    const int2 left = origin.w < shape.w ? shape.xy - origin.xy : (int2)(0);
    const int word = get_local_id(0);
    const int4 place = (int4)(word * PER_WORD, (int)get_local_id(1), 0, 0);

    global const element *from = AT(src, origin + place);
    const int from_step = LOCAL_Y * src_layout.y;
    // With no test between them, all of a work-item's loads are in flight at once.
    if (left.x - place.x >= PER_WORD && left.y >= TILE && is_aligned(from, 4)) {
#pragma unroll
        for (int i = 0; i < ROUNDS; i++)
            tile[place.y + i * LOCAL_Y][word] = *(global const uint *)(from + i * from_step);
    } else {
        for (int i = 0, y = place.y; y < min(left.y, TILE); i++, y += LOCAL_Y)
            tile[y][word] = load_word(from + i * from_step, left.x - place.x);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    global element *to = AT(dst, origin.yxzw + place);
#pragma unroll
    for (int i = 0; i < ROUNDS; i++) {
        const int x = place.y + i * LOCAL_Y;
        if (x < left.x)
            store_word(to + i * LOCAL_Y * dst_layout.y, left.y - place.x,
                       column_word(tile, x, place.x));
    }
}
