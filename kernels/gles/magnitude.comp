S16_OUTPUT(dst, 0)
S16_INPUT(dx, 1)
S16_INPUT(dy, 2)
layout(location = 3) uniform int is_l2;
layout(location = 4) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    uvec4 x = uvec4(abs(dx_load(AT(dx, item.at), item.count)));
    uvec4 y = uvec4(abs(dy_load(AT(dy, item.at), item.count)));
    ivec4 lengths = is_l2 != 0 ? ivec4(roundEven(sqrt(vec4(x * x + y * y)))) : ivec4(x + y);
    dst_store(AT(dst, item.at), item.count, min(lengths, 32767));
}
