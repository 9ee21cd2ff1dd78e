int4 load_integers(global const void *from, int count, int size, int is_signed) {
    if (size == 1)
        return load_u8s(from, count);
    return load_s16s(from, count) & (is_signed ? -1 : USHRT_MAX);
}

kernel void convert_depth(TENSOR(uchar, dst), TENSOR(const uchar, src), int dst_size, int src_size,
                          int is_real, int is_signed, int shift, int wraps, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    global void *to = dst + (size_t)element_index(dst_layout, item.at) * dst_size;
    global const void *from = src + (size_t)element_index(src_layout, item.at) * src_size;
    if (is_real) {
        if (dst_size == 4)
            store_s32s(to, item.count, as_int4(load_reals(from, item.count)));
        else
            store_reals(to, item.count, as_float4(load_s32s(from, item.count)));
        return;
    }
    const int4 values = load_integers(from, item.count, src_size, is_signed);
    if (dst_size == 4)
        store_s32s(to, item.count, values << shift);
    else if (dst_size == 2)
        store_s16s(to, item.count, values << shift);
    else
        store_u8s(to, item.count,
                  wraps ? values >> shift : clamp(values >> shift, (int4)0, (int4)UCHAR_MAX));
}
