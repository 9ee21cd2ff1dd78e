U8_OUTPUT(dst, 0)
S16_INPUT(dx, 1)
S16_INPUT(dy, 2)
layout(location = 3) uniform int is_signed;
layout(location = 4) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    vec4 turns = gradient_turns(dx_load(AT(dx, item.at), item.count),
                                dy_load(AT(dy, item.at), item.count), is_signed);
    dst_store(AT(dst, item.at), item.count, ivec4(turns * (is_signed != 0 ? 256.0 : 360.0) + 0.5));
}
