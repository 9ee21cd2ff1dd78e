layout(location = 2) uniform ivec4 shape;
layout(location = 3) uniform ivec4 radii; // and the planes for each work-item
layout(location = 4) uniform int planes;
layout(location = 5) uniform vec4 constants; // the factor of the squares, Kappa and the exponent

vec4 normalized(vec4 x, vec4 squares) {
    return x * exp2(log2(squares * constants.x + constants.y) * constants.z);
}

void main() {
    Item item = packed_item(shape, ALONG_ROWS != 0 ? 4 : PACKET);
    if (item.count <= 0)
        return;
    const Pooling how = Pooling(POOL_L2, 0);
    int top = max(item.at.y - radii.y, 0);
    int bottom = min(item.at.y + radii.y + 1, shape.y);
#if ALONG_ROWS
    ivec4 columns = item.at.x + ivec4(0, 1, 2, 3);
    Boxes boxes =
        Boxes(max(columns - radii.x, 0), min(columns + radii.x + 1, shape.x), top, bottom);
    vec4 squares = pool_side_by_side(how, AT(src, ivec4(0, 0, item.at.zw)), shape.x, boxes);
    dst_store(AT(dst, item.at), item.count,
              normalized(src_load(AT(src, item.at), item.count), squares));
#else
    int origin = AT(src, ivec4(item.at.x, 0, 0, item.at.w));
    for (int z = item.at.z * radii.w; z < min((item.at.z + 1) * radii.w, planes); z++) {
        ivec4 at = ivec4(item.at.xy, z, item.at.w);
        ivec4 box = ivec4(top, bottom, max(z - radii.z, 0), min(z + radii.z + 1, planes));
        Packet squares = pool_rows(how, origin, box, item.count);
        Packet packet = src_load_packet(AT(src, at), item.count);
        for (int i = 0; i < QUADS; i++)
            packet.quads[i] = normalized(packet.quads[i], squares.quads[i]);
        dst_store_packet(AT(dst, at), item.count, packet);
    }
#endif
}
