U8_OUTPUT(dst, 0)
PACKET_INPUT(dx, 1)
PACKET_INPUT(dy, 2)
layout(location = 3) uniform int is_signed;
layout(location = 4) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    Packet across = dx_load_packet(AT(dx, item.at), item.count);
    Packet down = dy_load_packet(AT(dy, item.at), item.count);
    for (int i = 0; i < QUADS; i++) {
        vec4 turns = gradient_turns(across.quads[i], down.quads[i], is_signed);
        dst_store(AT(dst, item.at) + 4 * i, item.count - 4 * i,
                  ivec4(turns * (is_signed != 0 ? 256.0 : 360.0) + 0.5));
    }
}
