TENSOR(READ_WRITE, dst, 0)
TENSOR(readonly, src, 1)
layout(std430, binding = 0) writeonly buffer dst_pair_block {
    uvec2 dst_pairs[];
};
layout(std430, binding = 1) readonly buffer src_pair_block {
    uvec2 src_pairs[];
};
// The sign bit of src, the shift, and the least and the greatest result.
layout(location = 2) uniform ivec4 setting;
layout(location = 3) uniform ivec4 shape;

const int SRC_WORDS = SPAN * SRC_SIZE / 4;
const int DST_WORDS = SPAN * DST_SIZE / 4;

// The words that hold `count` elements from index i.
uvec4 load_words(int i, int count) {
    int first = i >> 2 - SRC_SIZE / 2;
    uvec4 words = uvec4(0);
    if (SRC_WORDS > 1 && count == SPAN && (first & SRC_WORDS - 1) == 0)
        words = SRC_WORDS == 4 ? src_quads[first >> 2] : src_pairs[first >> 1].xyxy;
    else
        for (int k = 0; k < SRC_WORDS; k++)
            if (4 * k < count * SRC_SIZE)
                words[k] = src_words[first + k];
    return words;
}

void store_words(int i, int count, uvec4 words) {
    int first = i >> 2 - DST_SIZE / 2;
    if (count == SPAN && (first & DST_WORDS - 1) == 0) {
        if (DST_WORDS == 4)
            dst_quads[first >> 2] = words;
        else
            dst_pairs[first >> 1] = words.xy;
        return;
    }
    for (int k = 0; k < DST_WORDS; k++) {
        int bytes = count * DST_SIZE - 4 * k;
        if (bytes >= 4)
            dst_words[first + k] = words[k];
        else if (bytes > 0)
            dst_words[first + k] = bitfieldInsert(dst_words[first + k], words[k], 0, 8 * bytes);
    }
}

uvec4 converted(uvec4 words) {
#if IS_REAL && DST_SIZE == 4
    return floatBitsToUint(vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)));
#elif IS_REAL
    return pack_halves(uintBitsToFloat(words)).xyxy;
#else
    uvec4 results = uvec4(0);
    for (int i = 0; i < SPAN; i++) {
        int value =
            int(bitfieldExtract(words[i * SRC_SIZE / 4], i * SRC_SIZE % 4 * 8, 8 * SRC_SIZE));
        if (SRC_SIZE > 1)
            value = (value ^ setting.x) - setting.x;
        value = DST_SIZE > SRC_SIZE ? value << setting.y
                                    : clamp(value >> setting.y, setting.z, setting.w) & 0xFF;
        results[i * DST_SIZE / 4] |= uint(value) << i * DST_SIZE % 4 * 8;
    }
    return results;
#endif
}

void main() {
    Item item = row_item(shape);
    if (item.count > 0)
        store_words(AT(dst, item.at), item.count,
                    converted(load_words(AT(src, item.at), item.count)));
}
