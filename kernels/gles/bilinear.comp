// Interpolates between bytes of `src` without converting them, which on NVIDIA's GPUs costs as much
// as eight additions. A level is held as a float that is BIAS too high, whose second byte is then
// the level and whose first is a fraction.
U8_OUTPUT(dst, 0)
U8_INPUT(src, 1)

const float BIAS = 32768.0;

vec4 biased_levels(ivec4 at) {
    uvec4 words = uvec4(at) >> 2;
    words = uvec4(src_words[words.x], src_words[words.y], src_words[words.z], src_words[words.w]);
    return uintBitsToFloat(floatBitsToUint(BIAS) + (((words >> (at * 8 & 31)) & 0xFFu) << 8));
}

ivec4 rounded_levels(vec4 biased) {
    return floatBitsToInt(biased + 0.5) >> 8 & 0xFF;
}

// Along one axis, the first of two pixels that are both in the plane, and the second's weight.
struct Between {
    ivec4 first;
    vec4 weight;
};

// `position` lies from 0 to size - 1, or is NaN: GLSL does not say what clamp() makes of that.
Between between(vec4 position, int size) {
    ivec4 first = ivec4(min(uvec4(position), uint(max(size - 2, 0))));
    return Between(first, position - vec4(first));
}

// `plane` is the index of its first pixel, and IS_WIDE says that it has a second column. `below` is
// its stride, or 0 if it has one row.
vec4 interpolate(int plane, int below, Between columns, Between rows) {
    // It is so already, but the compiler may now find a byte's place once for both rows.
    below &= ~3;
    ivec4 left = plane + rows.first * below + columns.first;
    ivec4 right = left + IS_WIDE;
    return mix(mix(biased_levels(left), biased_levels(right), columns.weight),
               mix(biased_levels(left + below), biased_levels(right + below), columns.weight),
               rows.weight);
}
