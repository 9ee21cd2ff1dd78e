#if defined(ENTRY_quantise)
kernel void quantise(TENSOR(uchar, dst), TENSOR(const real, src), int4 shape, float factor,
                     int zero, int flip) {
    const Item item = packed_item(shape, PACKET);
    const Packet packet = load_packet(AT(src, item.at), item.count);
    for (int i = 0; i < QUADS; i++) {
        const float4 steps = clamp(packet.quads[i] * factor, (float4)-zero, (float4)(255 - zero));
        store_u8s(AT(dst, item.at) + 4 * i, item.count - 4 * i,
                  (convert_int4_rte(steps) + zero) ^ flip);
    }
}
#else
kernel void dequantise(TENSOR(real, dst), TENSOR(const uchar, src), int4 shape, float factor,
                       int zero, int flip) {
    const Item item = packed_item(shape, PACKET);
    Packet packet;
    for (int i = 0; i < QUADS; i++) {
        const int4 levels = load_u8s(AT(src, item.at) + 4 * i, item.count - 4 * i) ^ flip;
        packet.quads[i] = convert_float4(levels - zero) * factor;
    }
    store_packet(AT(dst, item.at), item.count, packet);
}
#endif
