kernel void phase(TENSOR(uchar, dst), TENSOR(const short, dx), TENSOR(const short, dy),
                  int is_signed, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const Packet across = load_packet(AT(dx, item.at), item.count);
    const Packet down = load_packet(AT(dy, item.at), item.count);
    for (int i = 0; i < QUADS; i++) {
        const float4 turns = gradient_turns(across.quads[i], down.quads[i], is_signed);
        store_u8s(AT(dst, item.at) + 4 * i, item.count - 4 * i,
                  convert_int4(turns * (is_signed ? 256.0F : 360.0F) + 0.5F));
    }
}
