kernel void magnitude(TENSOR(short, dst), TENSOR(const short, dx), TENSOR(const short, dy),
                      int is_l2, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const Packet across = load_packet(AT(dx, item.at), item.count);
    const Packet down = load_packet(AT(dy, item.at), item.count);
    Packet results;
    for (int i = 0; i < QUADS; i++) {
        const uint4 x = abs(across.quads[i]);
        const uint4 y = abs(down.quads[i]);
        const int4 lengths =
            is_l2 ? convert_int4_rte(sqrt(convert_float4(x * x + y * y))) : as_int4(x + y);
        results.quads[i] = min(lengths, (int4)SHRT_MAX);
    }
    store_packet(AT(dst, item.at), item.count, results);
}
