kernel void floor_rows(TENSOR(real, dst), TENSOR(const real, src), int4 shape) {
    const Item item = row_item(shape);
    if (item.count > 0)
        store_reals(AT(dst, item.at), item.count, floor(load_reals(AT(src, item.at), item.count)));
}
