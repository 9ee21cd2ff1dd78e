// What neural-network layers share. kernels/gpu/layer.h makes the arguments.

float4 apply_ramp(float4 ramp, float4 values) {
    const float4 sloped = select(values, values * ramp.x, values < 0);
    return fmin(fmax(sloped, (float4)ramp.y), (float4)ramp.z);
}

// The numbers that bytes of either quantised type hold, from those bytes read as U8.
int4 byte_values(int4 bytes, int sign_bit) {
    return (bytes ^ sign_bit) - sign_bit;
}

int4 requantise(int4 requantiser, int4 sums) {
    const int4 high = convert_int4((convert_long4(sums) * (long)requantiser.x + (1L << 30)) >> 31);
    const int4 size = as_int4((abs(high) + (1U << requantiser.y >> 1)) >> requantiser.y);
    const int4 low = (int4)((short)requantiser.w - requantiser.z);
    const int4 top = (int4)((requantiser.w >> 16) - requantiser.z);
    return clamp(select(size, -size, high < 0), low, top) + requantiser.z;
}
