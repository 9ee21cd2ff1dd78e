kernel void apply_rows(TENSOR(real, dst), TENSOR(const real, src), float gain, float bias,
                       int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const float4 x = load_reals(AT(src, item.at), item.count);
    store_reals(AT(dst, item.at), item.count, gain * x + bias);
}
