kernel void magnitude(TENSOR(short, dst), TENSOR(const short, dx), TENSOR(const short, dy),
                      int is_l2, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const uint4 x = abs(load_s16s(AT(dx, item.at), item.count));
    const uint4 y = abs(load_s16s(AT(dy, item.at), item.count));
    const int4 lengths =
        is_l2 ? convert_int4(rint(sqrt(convert_float4(x * x + y * y)))) : as_int4(x + y);
    store_s16s(AT(dst, item.at), item.count, min(lengths, (int4)SHRT_MAX));
}
