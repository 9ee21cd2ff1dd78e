U8_OUTPUT(dst, 0)
U8_IMAGE(src, 1)
layout(location = 2) uniform int border;
layout(location = 3) uniform ivec4 shape;

// The binomial weight at a distance from the centre.
uint weight(int offset) {
#if RADIUS == 1
    return offset == 0 ? 2u : 1u;
#else
    return offset == 0 ? 6u : offset == 1 || offset == -1 ? 4u : 1u;
#endif
}

// The sums of the columns x and x + 2, for x from -2 to 3, as the two halves of a word.
uint column_pair(uvec3 even, uvec3 odd, int x) {
    uvec3 sums = (x & 1) == 0 ? even : odd;
    return x < 0 ? sums.x >> 16 | sums.y << 16 : x < 2 ? sums.y : sums.y >> 16 | sums.z << 16;
}

// No sum passes 16 bits, so a word holds two: of even columns, or of odd ones.
void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    uvec3 even = uvec3(0);
    uvec3 odd = uvec3(0);
    for (int j = -RADIUS; j <= RADIUS; j++) {
        uvec3 line = src_line(item.at, j, shape, border);
        even += weight(j) * (line & 0x00FF00FFu);
        odd += weight(j) * (line >> 8 & 0x00FF00FFu);
    }
    uint first = 0u;  // pixels 0 and 2
    uint second = 0u; // pixels 1 and 3
    for (int i = -RADIUS; i <= RADIUS; i++) {
        first += weight(i) * column_pair(even, odd, i);
        second += weight(i) * column_pair(even, odd, i + 1);
    }
    ivec4 sums = ivec4(first & 0xFFFFu, second & 0xFFFFu, first >> 16, second >> 16);
    dst_store(AT(dst, item.at), item.count, sums >> 4 * RADIUS);
}
