PACKET_OUTPUT(dst, 0)
PACKET_INPUT(a, 1)
PACKET_INPUT(b, 2)
layout(location = 3) uniform ivec4 shape;
layout(location = 4) uniform ivec4 repeats; // whether a and b are repeated along rows
layout(location = 5) uniform vec4 ramp;
layout(location = 6) uniform vec4 factors; // of a and b, and the offset
layout(location = 7) uniform ivec4 limits; // the least and the greatest result, and the flip

Quad add(Quad left, Quad right) {
#if QUANTISED
    vec4 levels =
        vec4(left ^ limits.z) * factors.x + (vec4(right ^ limits.z) * factors.y + factors.z);
    return clamp(ivec4(roundEven(levels)), limits.x, limits.y) ^ limits.z;
#elif U8 || S16
    return clamp(left + right, limits.x, limits.y);
#elif PRODUCT
    return left * right;
#elif MAXIMUM
    return max(left, right);
#else
    return apply_ramp(ramp, left + right);
#endif
}

void main() {
    Item item = packed_item(shape, PACKET);
    if (item.count <= 0)
        return;
    ivec4 row = ivec4(0, item.at.yzw);
    Packet left, right;
    if (repeats.x != 0)
        left = packet_of(Quad(a_get(AT(a, row))));
    else
        left = a_load_packet(AT(a, item.at), item.count);
    if (repeats.y != 0)
        right = packet_of(Quad(b_get(AT(b, row))));
    else
        right = b_load_packet(AT(b, item.at), item.count);
    for (int i = 0; i < QUADS; i++)
        left.quads[i] = add(left.quads[i], right.quads[i]);
    dst_store_packet(AT(dst, item.at), item.count, left);
}
