// Remap and WarpAffine. Positions are clamped into the plane, which replicates the border. A
// `border` that is not negative is a constant, and is blended in afterwards.
U8_OUTPUT(dst, 0)
U8_INPUT(src, 1)
layout(location = 4) uniform int is_bilinear;
layout(location = 5) uniform int border;
layout(location = 6) uniform ivec4 shape;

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

vec4 fetch(ivec4 at) {
    return vec4(src_get(at.x), src_get(at.y), src_get(at.z), src_get(at.w));
}

// The plane's share falls from 1 to 0 over the pixel beyond either end.
vec4 share(vec4 position, vec4 nearest) {
    return max(1.0 - abs(position - nearest), 0.0);
}

// `plane` is the index of its first pixel.
ivec4 sample_at(int plane, vec4 x, vec4 y) {
    if (is_bilinear == 0) {
        x = floor(x);
        y = floor(y);
    }
    ivec2 last = shape.xy - 1;
    vec4 column = clamp(x, 0.0, float(last.x));
    vec4 row = clamp(y, 0.0, float(last.y));
    // Clamped again, since GLSL does not say what becomes of NaN.
    ivec4 left = clamp(ivec4(column), 0, last.x);
    ivec4 top = clamp(ivec4(row), 0, last.y);
    ivec4 above = plane + top * src_layout.y;
    vec4 values;
    if (is_bilinear == 0) {
        values = fetch(above + left);
    } else {
        ivec4 right = min(left + 1, last.x);
        ivec4 below = plane + min(top + 1, last.y) * src_layout.y;
        vec4 across = column - vec4(left);
        values = mix(mix(fetch(above + left), fetch(above + right), across),
                     mix(fetch(below + left), fetch(below + right), across), row - vec4(top));
    }
    if (border >= 0)
        values = mix(vec4(border), values, share(x, column) * share(y, row));
    return ivec4(values + 0.5);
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
