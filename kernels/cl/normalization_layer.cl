// `constants` holds the factor of the squares, Kappa and the exponent.
float4 normalized(float4 x, float4 squares, float4 constants) {
    return x * exp2(log2(squares * constants.x + constants.y) * constants.z);
}

// The last of `radii` is the planes for each work-item.
kernel void normalize_windows(TENSOR(real, dst), TENSOR(const real, src), int4 shape, int4 radii,
                              int planes, float4 constants) {
    const Item item = packed_item(shape, ALONG_ROWS ? 4 : PACKET);
    if (item.count <= 0)
        return;
    const Pooling how = {POOL_L2, 0};
    const int top = max(item.at.y - radii.y, 0);
    const int bottom = min(item.at.y + radii.y + 1, shape.y);
#if ALONG_ROWS
    const int4 columns = item.at.x + (int4)(0, 1, 2, 3);
    const Boxes boxes = {max(columns - radii.x, (int4)0), min(columns + radii.x + 1, shape.xxxx),
                         top, bottom};
    const float4 squares =
        pool_side_by_side(how, AT(src, (int4)(0, 0, item.at.zw)), src_layout.y, shape.x, boxes);
    store_quad(AT(dst, item.at), item.count,
               normalized(load_quad(AT(src, item.at), item.count), squares, constants));
#else
    global const real *origin = AT(src, (int4)(item.at.x, 0, 0, item.at.w));
    for (int z = item.at.z * radii.w; z < min((item.at.z + 1) * radii.w, planes); z++) {
        const int4 at = (int4)(item.at.xy, z, item.at.w);
        const int4 box = (int4)(top, bottom, max(z - radii.z, 0), min(z + radii.z + 1, planes));
        const Packet squares = pool_rows(how, origin, src_layout, box, item.count);
        Packet packet = load_packet(AT(src, at), item.count);
        for (int i = 0; i < QUADS; i++)
            packet.quads[i] = normalized(packet.quads[i], squares.quads[i], constants);
        store_packet(AT(dst, at), item.count, packet);
    }
#endif
}
