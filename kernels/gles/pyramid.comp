U8_IMAGE(src, 0)

// Eight pixels of a row of the blur, parted as halving needs them.
struct Blur {
    ivec4 even, odd;
};

// Sixteen pixels of a row, from four before `at`. Past the row's end, the border only repeats.
uvec4 long_line(ivec4 at, int down, ivec4 size, int border) {
    uvec3 line = src_line(at, down, size, border);
    if (at.x + 4 >= size.x)
        return line.xyzz;
    return uvec4(line, src_line(at + ivec4(4, 0, 0, 0), down, size, border).z);
}

// Four of the eight halves of the words, from number 1, 2 or 3.
ivec4 halves(uvec4 pairs, int first) {
    ivec4 low = ivec4(pairs & 0xFFFFu);
    ivec4 high = ivec4(pairs >> 16);
    ivec4 chosen = first == 1   ? ivec4(high.xy, low.yz)
                   : first == 2 ? ivec4(low.yz, high.yz)
                                : ivec4(high.yz, low.zw);
    return chosen.xzyw;
}

ivec4 binomial_sum(ivec4 a, ivec4 b, ivec4 c, ivec4 d, ivec4 e) {
    return a + e + 4 * (b + d) + 6 * c;
}

// No sum down the columns passes 16 bits, so a word holds two: of even columns, or of odd ones.
Blur blur_from(ivec4 at, ivec4 size, int border) {
    uvec4 even = uvec4(0);
    uvec4 odd = uvec4(0);
    for (int j = -2; j <= 2; j++) {
        uint weight = j == 0 ? 6u : j == 1 || j == -1 ? 4u : 1u;
        uvec4 line = long_line(at, j, size, border);
        even += weight * (line & 0x00FF00FFu);
        odd += weight * (line >> 8 & 0x00FF00FFu);
    }
    ivec4 even_sums = binomial_sum(halves(even, 1), halves(odd, 1), halves(even, 2), halves(odd, 2),
                                   halves(even, 3));
    ivec4 odd_sums = binomial_sum(halves(odd, 1), halves(even, 2), halves(odd, 2), halves(even, 3),
                                  halves(odd, 3));
    return Blur(even_sums >> 8, odd_sums >> 8);
}

// Of a line of `size` pixels, the next level keeps the even ones or the odd ones.
int phase(int size) {
    return 1 - (size & 1);
}

#if defined(ENTRY_halve)
U8_OUTPUT(next, 1)
U8_OUTPUT(copy, 2)
layout(location = 3) uniform bool copies;
layout(location = 4) uniform ivec4 size; // of src
layout(location = 5) uniform int border;
layout(location = 6) uniform ivec4 shape; // of next

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    ivec4 corner = item.at * ivec4(2, 2, 1, 1);
    Blur blur = blur_from(corner + ivec4(0, phase(size.y), 0, 0), size, border);
    next_store(AT(next, item.at), item.count, phase(size.x) == 1 ? blur.odd : blur.even);
    if (!copies)
        return;
    for (int i = 0; i < 4; i++) {
        ivec4 at = corner + ivec4(i % 2 * 4, i / 2, 0, 0);
        if (at.x < size.x && at.y < size.y)
            copy_store(AT(copy, at), size.x - at.x, src_load(AT(src, at), 4));
    }
}
#else
#if IS_LAST
S16_OUTPUT(next, 1) // the residue
#else
U8_OUTPUT(next, 1)
#endif
S16_OUTPUT(detail, 2)
layout(location = 3) uniform int border;
layout(location = 4) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    Blur blur = blur_from(item.at, shape, border);
    for (int x = 0; x < SPAN; x += 4) {
        ivec4 at = item.at + ivec4(x, 0, 0, 0);
        int count = item.count - x;
        ivec4 pixels =
            x == 0 ? ivec4(blur.even.xy, blur.odd.xy).xzyw : ivec4(blur.even.zw, blur.odd.zw).xzyw;
        detail_store(AT(detail, at), count, src_load(AT(src, at), count) - pixels);
#if IS_LAST
        next_store(AT(next, at), count, pixels);
#endif
    }
#if !IS_LAST
    if ((item.at.y & 1) == phase(shape.y))
        next_store(AT(next, item.at >> ivec4(1, 1, 0, 0)), (item.count + 1) / 2,
                   phase(shape.x) == 1 ? blur.odd : blur.even);
#endif
}
#endif
