// Interpolates between bytes without converting them, which on NVIDIA's GPUs costs as much as eight
// additions. A level is held as a float that is BIAS too high, whose second byte is then the level
// and whose first is a fraction.
#define BIAS 32768.0F

float4 biased_levels(global const uchar *plane, int4 at, int right) {
    const uint4 levels = (uint4)((plane + at.s0)[right], (plane + at.s1)[right],
                                 (plane + at.s2)[right], (plane + at.s3)[right]);
    return as_float4(as_uint(BIAS) + (levels << 8));
}

int4 rounded_levels(float4 biased) {
    return as_int4(biased + 0.5F) >> 8 & 0xFF;
}

// Along one axis, the first of two pixels that are both in the plane, and the second's weight.
typedef struct {
    int4 first;
    float4 weight;
} Between;

// `position` lies from 0 to size - 1.
Between between(float4 position, int size) {
    const int4 first = min(convert_int4(position), (int4)max(size - 2, 0));
    const Between pair = {first, position - convert_float4(first)};
    return pair;
}

// IS_WIDE says that the plane has a second column. `below` is its stride, or 0 if it has one row.
float4 interpolate(global const uchar *plane, int below, Between columns, Between rows) {
    const int4 at = rows.first * below + columns.first;
    return mix(mix(biased_levels(plane, at, 0), biased_levels(plane, at, IS_WIDE), columns.weight),
               mix(biased_levels(plane, at + below, 0), biased_levels(plane, at + below, IS_WIDE),
                   columns.weight),
               rows.weight);
}
