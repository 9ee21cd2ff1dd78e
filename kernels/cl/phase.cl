kernel void phase(TENSOR(uchar, dst), TENSOR(const short, dx), TENSOR(const short, dy),
                  int is_signed, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const float4 turns = gradient_turns(load_s16s(AT(dx, item.at), item.count),
                                        load_s16s(AT(dy, item.at), item.count), is_signed);
    store_u8s(AT(dst, item.at), item.count,
              convert_int4(turns * (is_signed ? 256.0F : 360.0F) + 0.5F));
}
