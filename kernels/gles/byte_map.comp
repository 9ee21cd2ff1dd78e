// Each entry has its own argument, and says what it makes of a word of four pixels.
TENSOR(READ_WRITE, dst, 0)
TENSOR(readonly, src, 1)
layout(location = 3) uniform ivec4 shape;

#if defined(ENTRY_flip_bits)
layout(location = 2) uniform int bits;

uint mapped(uint word) {
    return word ^ uint(bits) * 0x01010101u;
}
#elif defined(ENTRY_threshold)
layout(location = 2) uniform ivec4 band; // a ThresholdBand

uint mapped(uint word) {
    bvec4 is_inside = lessThanEqual((unpack_u8s(word) - band.x) & 0xFF, band.yyyy);
    return pack_u8s(mix(band.wwww, band.zzzz, is_inside));
}
#else
layout(std430, binding = 2) readonly buffer results_block {
    int results[];
};

uint mapped(uint word) {
    ivec4 levels = unpack_u8s(word);
    return pack_u8s(
        ivec4(results[levels.x], results[levels.y], results[levels.z], results[levels.w]));
}
#endif

void main() {
    Item item = row_item(shape);
    int to = AT(dst, item.at) >> 2;
    int from = AT(src, item.at) >> 2;
    if (item.count == SPAN && ((to | from) & 3) == 0) {
        uvec4 words = src_quads[from >> 2];
        dst_quads[to >> 2] =
            uvec4(mapped(words.x), mapped(words.y), mapped(words.z), mapped(words.w));
        return;
    }
    for (int left = item.count; left > 0; left -= 4, to++, from++) {
        uint word = mapped(src_words[from]);
        dst_words[to] = left < 4 ? bitfieldInsert(dst_words[to], word, 0, 8 * left) : word;
    }
}
