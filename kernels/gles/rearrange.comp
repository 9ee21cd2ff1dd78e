layout(location = 3) uniform ivec4 src_shape;

#ifdef ENTRY_place
layout(location = 4) uniform ivec4 corner;
layout(location = 5) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    ivec4 sources;
    for (int i = 0; i < 4; i++) {
        ivec4 from = item.at - corner + ivec4(i, 0, 0, 0);
        sources[i] = is_inside(from.xyz, src_shape.xyz) ? AT(src, from) : ZERO;
    }
    gather(item, sources);
}
#endif

#ifdef ENTRY_reshape
layout(location = 4) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    int place = item.at.x + shape.x * (item.at.y + shape.y * (item.at.z + shape.z * item.at.w));
    ivec3 from = point_at(place, src_shape.xyz);
    ivec4 sources;
    for (int i = 0; i < 4; i++, from = next_point(from, src_shape.xyz))
        sources[i] = AT(src, ivec4(from.xy, from.z % src_shape.z, from.z / src_shape.z));
    gather(item, sources);
}
#endif
