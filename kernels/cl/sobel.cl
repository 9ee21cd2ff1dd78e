#if RADIUS == 3
typedef int gradient;
#define store_gradients store_s32s
#else
typedef short gradient;
#define store_gradients store_s16s
#endif

kernel void sobel(TENSOR(gradient, dx), TENSOR(gradient, dy), TENSOR(const uchar, src), int border,
                  int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const Gradients quad = sobel_quad(src, src_layout, item.at, shape, border);
    store_gradients(AT(dx, item.at), item.count, quad.dx);
    store_gradients(AT(dy, item.at), item.count, quad.dy);
}
