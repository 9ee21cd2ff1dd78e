// Where each of four bins starts along one axis, for a region from `low` to `high`.
int4 bin_starts(int low, int high, float scale, int4 places, int bins, int image_size) {
    const int size = max((int)round((high - low) * scale), 1);
    return min((int)round(low * scale) + places * size / bins, (int4)image_size);
}

kernel void pool_bins(TENSOR(real, dst), TENSOR(const real, src), TENSOR(const ushort, regions),
                      int4 shape, int4 input, float scale) {
    const Item item = packed_item(shape, PLANAR ? 4 : PACKET);
    if (item.count <= 0)
        return;
    const Pooling how = {POOL_MAX, 0};
    global const ushort *region = AT(regions, (int4)(0, item.at.w, 0, 0));
    const int batch = region[0];
    const int2 bins = PLANAR ? shape.xy : shape.yz;
    const int2 bin = PLANAR ? item.at.xy : item.at.yz;
    const int4 lanes = (int4)(0, 1, 2, 3);
    const int4 first = bin_starts(region[1], region[3], scale, bin.x + lanes, bins.x, input.x);
    const int2 rows = bin_starts(region[2], region[4], scale, bin.y + lanes, bins.y,
                                 batch < input.w ? input.y : 0)
                          .xy;
#if PLANAR
    const int4 end = bin_starts(region[1], region[3], scale, bin.x + lanes + 1, bins.x, input.x);
    const Boxes boxes = {first, end, rows.x, rows.y};
    const float4 largest = pool_side_by_side(how, AT(src, (int4)(0, 0, item.at.z, batch)),
                                             src_layout.y, input.x, boxes);
    store_quad(AT(dst, item.at), item.count,
               select((float4)0, largest, first < end && rows.xxxx < rows.y));
#else
    Packet largest = packet_of(0);
    if (first.x < first.y && rows.x < rows.y)
        largest = pool_rows(how, AT(src, (int4)(item.at.x, 0, 0, batch)), src_layout,
                            (int4)(first.xy, rows), item.count);
    store_packet(AT(dst, item.at), item.count, largest);
#endif
}
