// Remap and WarpAffine. Positions are clamped into the plane, which replicates the border. A
// constant border is blended in afterwards.
layout(location = 4) uniform int border;
layout(location = 5) uniform ivec4 shape;

#if defined(ENTRY_remap)
REAL_INPUT(map_x, 2)
REAL_INPUT(map_y, 3)

void locate(Item item, out vec4 x, out vec4 y) {
    ivec4 at = ivec4(item.at.xy, 0, 0);
    // In one branch, the two loads are in flight together.
    if (item.count == 4 && ((AT(map_x, at) | AT(map_y, at)) & 3) == 0) {
        x = map_x_load_aligned(AT(map_x, at));
        y = map_y_load_aligned(AT(map_y, at));
    } else {
        x = map_x_load(AT(map_x, at), item.count);
        y = map_y_load(AT(map_y, at), item.count);
    }
}
#else
layout(location = 2) uniform vec4 row_x;
layout(location = 3) uniform vec4 row_y;

void locate(Item item, out vec4 x, out vec4 y) {
    vec4 columns = vec4(item.at.x + ivec4(0, 1, 2, 3));
    x = row_x.x * columns + (row_x.y * float(item.at.y) + row_x.z);
    y = row_y.x * columns + (row_y.y * float(item.at.y) + row_y.z);
}
#endif

// The plane's share falls from 1 to 0 over the pixel beyond either end.
vec4 share(vec4 position, vec4 nearest) {
    return max(1.0 - abs(position - nearest), 0.0);
}

// `plane` is the index of its first pixel.
ivec4 sample_at(int plane, vec4 x, vec4 y) {
#if !BILINEAR
    x = floor(x);
    y = floor(y);
#endif
    ivec2 last = shape.xy - 1;
    vec4 column = clamp(x, 0.0, float(last.x));
    vec4 row = clamp(y, 0.0, float(last.y));
#if BILINEAR
    vec4 values = interpolate(plane, shape.y > 1 ? src_layout.y : 0, between(column, shape.x),
                              between(row, shape.y));
#else
    // Clamped again, since GLSL does not say what becomes of NaN.
    vec4 values = biased_levels(plane + clamp(ivec4(row), 0, last.y) * src_layout.y +
                                clamp(ivec4(column), 0, last.x));
#endif
#if HAS_CONSTANT
    values = mix(vec4(BIAS + float(border)), values, share(x, column) * share(y, row));
#endif
    return rounded_levels(values);
}

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    vec4 x;
    vec4 y;
    locate(item, x, y);
    dst_store(AT(dst, item.at), item.count, sample_at(AT(src, ivec4(0, 0, item.at.zw)), x, y));
}
