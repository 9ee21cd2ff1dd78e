#ifdef ENTRY_place
kernel void place(GATHER_PARAMS, int4 src_shape, int4 corner, int4 shape) {
    const Item item = row_item(shape);
    int sources[4];
    for (int i = 0; i < 4; i++) {
        const int4 from = item.at - corner + (int4)(i, 0, 0, 0);
        sources[i] = is_inside(from.xyz, src_shape.xyz) ? element_index(src_layout, from) : ZERO;
    }
    GATHER(item, vload4(0, sources));
}
#endif

#ifdef ENTRY_reshape
kernel void reshape(GATHER_PARAMS, int4 src_shape, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const int place =
        item.at.x + shape.x * (item.at.y + shape.y * (item.at.z + shape.z * item.at.w));
    int3 from = point_at(place, src_shape.xyz);
    int sources[4];
    for (int i = 0; i < 4; i++, from = next_point(from, src_shape.xyz))
        sources[i] =
            element_index(src_layout, (int4)(from.xy, from.z % src_shape.z, from.z / src_shape.z));
    GATHER(item, vload4(0, sources));
}
#endif
