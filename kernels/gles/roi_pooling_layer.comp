S16_INPUT(regions, 2)
layout(location = 3) uniform ivec4 shape;
layout(location = 4) uniform ivec4 image;
layout(location = 5) uniform float scale;

// With halves going up, which round() does not promise.
int in_pixels(int span) {
    float pixels = float(span) * scale;
    return int(pixels) + int(fract(pixels) >= 0.5);
}

// Where each of four bins starts along one axis, for a region between two `limits`.
ivec4 bin_starts(ivec2 limits, ivec4 places, int bins, int image_size) {
    int size = max(in_pixels(max(limits.y - limits.x, 0)), 1);
    return min(in_pixels(limits.x) + places * size / bins, image_size);
}

void main() {
    const bool is_planar = PLANAR != 0;
    Item item = packed_item(shape, is_planar ? 4 : PACKET);
    if (item.count <= 0)
        return;
    const Pooling how = Pooling(POOL_MAX, 0);
    int region = AT(regions, ivec4(0, item.at.w, 0, 0));
    int batch = regions_get(region) & 0xFFFF;
    ivec4 corners = ivec4(regions_get(region + 1), regions_get(region + 2), regions_get(region + 3),
                          regions_get(region + 4));
    corners &= 0xFFFF;
    ivec2 bins = is_planar ? shape.xy : shape.yz;
    ivec2 bin = is_planar ? item.at.xy : item.at.yz;
    const ivec4 lanes = ivec4(0, 1, 2, 3);
    ivec4 first = bin_starts(corners.xz, bin.x + lanes, bins.x, image.x);
    ivec2 rows = bin_starts(corners.yw, bin.y + lanes, bins.y, batch < image.w ? image.y : 0).xy;
#if PLANAR
    ivec4 end = bin_starts(corners.xz, bin.x + lanes + 1, bins.x, image.x);
    vec4 largest = vec4(0.0);
    if (rows.x < rows.y) {
        Boxes boxes = Boxes(first, end, rows.x, rows.y);
        int plane = AT(src, ivec4(0, 0, item.at.z, batch));
        largest = mix(largest, pool_side_by_side(how, plane, image.x, boxes), lessThan(first, end));
    }
    dst_store(AT(dst, item.at), item.count, largest);
#else
    Packet largest = packet_of(vec4(0.0));
    if (first.x < first.y && rows.x < rows.y)
        largest = pool_rows(how, AT(src, ivec4(item.at.x, 0, 0, batch)), ivec4(first.xy, rows),
                            item.count);
    dst_store_packet(AT(dst, item.at), item.count, largest);
#endif
}
