layout(location = 2) uniform ivec4 shape;
layout(location = 3) uniform float factor;
layout(location = 4) uniform int zero;
layout(location = 5) uniform int flip;

#if defined(ENTRY_quantise)
U8_OUTPUT(dst, 0)
PACKET_INPUT(src, 1)

void main() {
    Item item = packed_item(shape, PACKET);
    Packet packet = src_load_packet(AT(src, item.at), item.count);
    for (int i = 0; i < QUADS; i++) {
        vec4 steps = clamp(packet.quads[i] * factor, float(-zero), float(255 - zero));
        dst_store(AT(dst, item.at) + 4 * i, item.count - 4 * i,
                  (ivec4(roundEven(steps)) + zero) ^ flip);
    }
}
#else
PACKET_OUTPUT(dst, 0)
U8_INPUT(src, 1)

void main() {
    Item item = packed_item(shape, PACKET);
    Packet packet;
    for (int i = 0; i < QUADS; i++) {
        ivec4 levels = src_load(AT(src, item.at) + 4 * i, item.count - 4 * i) ^ flip;
        packet.quads[i] = vec4(levels - zero) * factor;
    }
    dst_store_packet(AT(dst, item.at), item.count, packet);
}
#endif
