TENSOR(READ_WRITE, dst, 0)
TENSOR(readonly, src, 1)
layout(location = 2) uniform int dst_size;
layout(location = 3) uniform int src_size;
layout(location = 4) uniform int is_real;
layout(location = 5) uniform int is_signed;
layout(location = 6) uniform int shift;
layout(location = 7) uniform int wraps;
layout(location = 8) uniform ivec4 shape;

// The words that hold `count` elements from index i.
uvec4 load_words(int i, int count) {
    int first = i * src_size >> 2;
    int bytes = count * src_size;
    if (bytes == 16 && (first & 3) == 0)
        return src_quads[first >> 2];
    uvec4 words = uvec4(0);
    for (int k = 0; k < 4; k++)
        if (4 * k < bytes)
            words[k] = src_words[first + k];
    return words;
}

void store_words(int i, int count, uvec4 words) {
    int first = i * dst_size >> 2;
    int bytes = count * dst_size;
    if (bytes == 16 && (first & 3) == 0) {
        dst_quads[first >> 2] = words;
        return;
    }
    for (int k = 0; k < 4; k++, bytes -= 4) {
        if (bytes >= 4)
            dst_words[first + k] = words[k];
        else if (bytes > 0)
            dst_words[first + k] = bitfieldInsert(dst_words[first + k], words[k], 0, 8 * bytes);
    }
}

uvec4 pack_16_bits(ivec4 values) {
    return uvec4(pack_s16s(values.xy), pack_s16s(values.zw), 0, 0);
}

uvec4 convert_reals(uvec4 words) {
    if (dst_size == 4)
        return floatBitsToUint(vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)));
    return pack_16_bits(ivec4(to_halves(uintBitsToFloat(words))));
}

uvec4 convert_integers(uvec4 words) {
    ivec4 values =
        src_size == 1 ? unpack_u8s(words.x) : ivec4(unpack_s16s(words.x), unpack_s16s(words.y));
    if (is_signed == 0)
        values &= 0xFFFF;
    if (dst_size > 1)
        return dst_size == 4 ? uvec4(values << shift) : pack_16_bits(values << shift);
    return uvec4(pack_u8s(wraps != 0 ? values >> shift : clamp(values >> shift, 0, 255)));
}

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    uvec4 words = load_words(AT(src, item.at), item.count);
    store_words(AT(dst, item.at), item.count,
                is_real != 0 ? convert_reals(words) : convert_integers(words));
}
