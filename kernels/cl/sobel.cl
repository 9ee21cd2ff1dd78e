kernel void sobel(TENSOR(int, dx), TENSOR(int, dy), TENSOR(const uchar, src), int border,
                  int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const Gradients quad = sobel_quad(src, src_layout, item.at, shape, border);
    store_s32s(AT(dx, item.at), item.count, quad.dx);
    store_s32s(AT(dy, item.at), item.count, quad.dy);
}
