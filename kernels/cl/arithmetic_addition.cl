Packet load_operand(global const number *input, int4 layout, Item item, bool is_repeated) {
    if (is_repeated)
        return packet_of(load_quad(input + element_index(layout, (int4)(0, item.at.yzw)), 1).xxxx);
    return load_packet(input + element_index(layout, item.at), item.count);
}

// The low bits of a float above WHOLE are its excess, which spares slow conversions.
#define WHOLE 0x1p23F

float4 level_of(int4 bytes, int flip) {
    return as_float4(bytes ^ (as_int(WHOLE) | flip)) - WHOLE;
}

// `repeats` says which inputs are repeated along rows. `factors` and `limits` are the plan's.
kernel void add_packets(TENSOR(number, dst), TENSOR(const number, a), TENSOR(const number, b),
                        int4 shape, int4 repeats, float4 ramp, float4 factors, int4 limits) {
    const Item item = packed_item(shape, PACKET);
    if (item.count <= 0)
        return;
    const Packet left = load_operand(a, a_layout, item, repeats.x);
    const Packet right = load_operand(b, b_layout, item, repeats.y);
    Packet sums;
    for (int i = 0; i < QUADS; i++) {
#if QUANTISED
        const float4 levels = level_of(left.quads[i], limits.z) * factors.x +
                              (level_of(right.quads[i], limits.z) * factors.y + factors.z);
        sums.quads[i] = as_int4(clamp(levels, (float)limits.x, (float)limits.y) + WHOLE) ^ limits.z;
#elif U8 || S16
        sums.quads[i] = clamp(left.quads[i] + right.quads[i], limits.xxxx, limits.yyyy);
#elif PRODUCT
        sums.quads[i] = left.quads[i] * right.quads[i];
#elif MAXIMUM
        sums.quads[i] = fmax(left.quads[i], right.quads[i]);
#else
        sums.quads[i] = apply_ramp(ramp, left.quads[i] + right.quads[i]);
#endif
    }
    store_packet(AT(dst, item.at), item.count, sums);
}
