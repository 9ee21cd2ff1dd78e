layout(location = 3) uniform ivec4 src_shape;
layout(location = 4) uniform ivec4 taps; // the window's size and, last, the number of places across
layout(location = 5) uniform ivec4 dilation;
layout(location = 6) uniform ivec4 pad;
layout(location = 7) uniform ivec4 across; // from one place to the next
layout(location = 8) uniform ivec4 down;
layout(location = 9) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    int y = item.at.y / taps.w;
    ivec3 corner = (item.at.y - y * taps.w) * across.xyz + y * down.xyz - pad.xyz;
    ivec3 tap = point_at(item.at.x, taps.xyz);
    ivec4 sources;
    for (int i = 0; i < 4; i++, tap = next_point(tap, taps.xyz)) {
        ivec3 from = corner + tap * dilation.xyz;
        int index = AT(src, ivec4(from, item.at.z));
        sources[i] = tap.z >= taps.z ? ONE : is_inside(from, src_shape.xyz) ? index : ZERO;
    }
    gather(item, sources);
}
