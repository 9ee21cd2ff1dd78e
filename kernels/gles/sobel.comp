S32_OUTPUT(dx, 0)
S32_OUTPUT(dy, 1)
SOBEL_IMAGE(src, 2)
layout(location = 3) uniform int border;
layout(location = 4) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    Gradients quad = src_quad(item.at, shape, border);
    dx_store(AT(dx, item.at), item.count, quad.dx);
    dy_store(AT(dy, item.at), item.count, quad.dy);
}
