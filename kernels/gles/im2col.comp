layout(location = 3) uniform ivec4 src_shape;
layout(location = 4) uniform ivec4 taps; // the window's size and, last, the number of places across
layout(location = 5) uniform ivec4 dilation;
layout(location = 6) uniform ivec4 pad;
layout(location = 7) uniform ivec4 across; // from one place to the next
layout(location = 8) uniform ivec4 down;
layout(location = 9) uniform ivec4 shape;

int source_of(ivec3 corner, ivec3 tap, int batch) {
    ivec3 from = corner + tap * dilation.xyz;
    int index = mix(ZERO, AT(src, ivec4(from, batch)), is_inside(from, src_shape.xyz));
    return mix(index, ONE, tap.z >= taps.z);
}

void main() {
    Item item = row_item(shape);
    int y = item.at.y / taps.w;
    ivec3 corner = (item.at.y - y * taps.w) * across.xyz + y * down.xyz - pad.xyz;
    ivec3 tap = point_at(item.at.x, taps.xyz);
    ivec4 sources = ivec4(source_of(corner, tap, item.at.z));
    if (across.x == 0 && taps.x % 4 == 0) // four channels of one pixel
        sources += ivec4(0, 1, 2, 3) * int(sources.x >= 0);
    else
        for (int i = 1; i < 4; i++) {
            tap = next_point(tap, taps.xyz);
            sources[i] = source_of(corner, tap, item.at.z);
        }
    gather(item, sources);
}
