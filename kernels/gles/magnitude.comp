PACKET_OUTPUT(dst, 0)
PACKET_INPUT(dx, 1)
PACKET_INPUT(dy, 2)
layout(location = 3) uniform int is_l2;
layout(location = 4) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    Packet across = dx_load_packet(AT(dx, item.at), item.count);
    Packet down = dy_load_packet(AT(dy, item.at), item.count);
    Packet results;
    for (int i = 0; i < QUADS; i++) {
        uvec4 x = uvec4(abs(across.quads[i]));
        uvec4 y = uvec4(abs(down.quads[i]));
        ivec4 lengths = is_l2 != 0 ? ivec4(roundEven(sqrt(vec4(x * x + y * y)))) : ivec4(x + y);
        results.quads[i] = min(lengths, 32767);
    }
    dst_store_packet(AT(dst, item.at), item.count, results);
}
