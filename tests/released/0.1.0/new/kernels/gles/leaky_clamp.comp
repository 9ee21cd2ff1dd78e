REAL_OUTPUT(dst, 0)
REAL_INPUT(src, 1)
layout(location = 2) uniform float gain;
layout(location = 3) uniform float bias;
layout(location = 4) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    vec4 x = src_load(AT(src, item.at), item.count);
    dst_store(AT(dst, item.at), item.count, gain * x + bias);
}
