// What neural-network layers share. kernels/gpu/layer.h makes the arguments.

vec4 apply_ramp(vec4 ramp, vec4 values) {
    return min(max(mix(values, values * ramp.x, lessThan(values, vec4(0.0))), ramp.y), ramp.z);
}

// The numbers that bytes of either quantised type hold, from those bytes read as U8.
ivec4 byte_values(ivec4 bytes, int sign_bit) {
    return (bytes ^ sign_bit) - sign_bit;
}

ivec4 requantise(ivec4 requantiser, ivec4 sums) {
    ivec4 upper, lower;
    imulExtended(sums, ivec4(requantiser.x), upper, lower);
    ivec4 high = 2 * upper + ivec4(((uvec4(lower) >> 30) + 1u) >> 1);
    ivec4 size = ivec4((uvec4(abs(high)) + (1u << requantiser.y >> 1)) >> requantiser.y);
    int low = bitfieldExtract(requantiser.w, 0, 16) - requantiser.z;
    int top = (requantiser.w >> 16) - requantiser.z;
    return clamp(size * sign(high), low, top) + requantiser.z;
}
