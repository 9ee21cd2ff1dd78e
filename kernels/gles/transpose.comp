TENSOR(READ_WRITE, dst, 0)
TENSOR(readonly, src, 1)
layout(location = 2) uniform ivec4 shape;

const int PER_WORD = 4 / SIZE;
const int WORD_SHIFT = 2 - SIZE / 2; // from an element's index to its word's
const int BITS = 8 * SIZE;
const int ROUNDS = TILE / LOCAL_Y;

shared uint tile[TILE][LOCAL_X + 1]; // the odd pitch spreads a column over the banks

// The group's corner in the source. Groups go along the rows of dst, so that the parts of a
// cache line are written together. Spare groups get a batch past the last.
ivec4 tile_origin() {
    uvec2 tiles = uvec2(shape.xy + TILE - 1) / uint(TILE);
    uint channels = uint(shape.z);
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint column = group / tiles.y;
    uint plane = column / tiles.x;
    return ivec4(uvec2(column, group) % tiles * uint(TILE), plane % channels, plane / channels);
}

// A word of the tile's column x, from row y down.
uint column_word(int x, int y) {
#if SIZE == 4
    return tile[y][x];
#else
    uint word = 0u;
    for (int i = 0; i < PER_WORD; i++) {
        uint element = tile[y + i][x >> WORD_SHIFT] >> (x & (PER_WORD - 1)) * BITS;
        word = bitfieldInsert(word, element, i * BITS, BITS);
    }
    return word;
#endif
}

void main() {
    ivec4 origin = tile_origin();
    ivec2 left = origin.w < shape.w ? shape.xy - origin.xy : ivec2(0);
    int word = int(gl_LocalInvocationID.x);
    ivec4 place = ivec4(word * PER_WORD, gl_LocalInvocationID.y, 0, 0);

    // Rows past the last repeat it, so that no test keeps a work-item's loads apart.
    if (place.x < left.x) {
        int top = AT(src, origin) + place.x;
        for (int i = 0; i < ROUNDS; i++) {
            int y = place.y + i * LOCAL_Y;
            tile[y][word] = src_words[(top + min(y, left.y - 1) * src_layout.y) >> WORD_SHIFT];
        }
    }
    memoryBarrierShared();
    barrier();

    int count = left.y - place.x;
    int first = AT(dst, origin.yxzw + place);
    for (int i = 0; i < ROUNDS; i++) {
        int x = place.y + i * LOCAL_Y;
        int to = (first + i * LOCAL_Y * dst_layout.y) >> WORD_SHIFT;
        if (x < left.x && count > 0) {
            uint column = column_word(x, place.x);
            if (count < PER_WORD)
                column = bitfieldInsert(dst_words[to], column, 0, count * BITS);
            dst_words[to] = column;
        }
    }
}
