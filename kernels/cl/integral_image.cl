// kernels/gpu/integral_image.c explains the method. Sums are unsigned, so that they may wrap round.

// The sums of `count` columns, over `rows` rows from `top`.
uint4 sum_columns(global const uchar *top, int stride, int rows, int count) {
    int4 sums = 0;
    for (int i = 0; i < rows; i++)
        sums += load_u8s(top + i * stride, count);
    return as_uint4(sums);
}

#if defined(ENTRY_sum_bands)
kernel void sum_bands(TENSOR(int, bands), TENSOR(const uchar, src), int4 image, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    const int4 top = item.at * (int4)(1, BAND, 1, 1);
    const uint4 sums =
        sum_columns(AT(src, top), src_layout.y, min(image.y - top.y, BAND), item.count);
    store_s32s(AT(bands, item.at), item.count, as_int4(sums));
}
#elif defined(ENTRY_stack_bands)
kernel void stack_bands(TENSOR(uint, bands), TENSOR(const uchar, src), int4 image, int4 shape) {
    const Item item = row_item(shape);
    if (item.count <= 0)
        return;
    global uint *band = AT(bands, item.at);
    uint above = 0;
    for (int y = 0; y < image.y; y += BAND, band += bands_layout.y) {
        const uint own = *band;
        *band = above;
        above += own;
    }
}
#else
// Leaves in each work-item's place the sum of its own number and all those before it.
void scan(local uint *sums, uint own) {
    const int id = get_local_id(0);
    for (int distance = 1; distance < LOCAL_X; distance *= 2) {
        sums[id] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        own += id >= distance ? sums[id - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    sums[id] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void scan_rows(TENSOR(const int, bands), TENSOR(const uchar, src), int4 image,
                      TENSOR(int, dst)) {
    local uint sums[LOCAL_X];
    const int row = get_global_id(2) * get_global_size(1) + get_global_id(1);
    const int plane = row / image.y;
    const int y = row % image.y;
    uint carry = 0;
    for (int left = 0; left < image.x; left += 4 * LOCAL_X) {
        const int4 at =
            (int4)(left + 4 * (int)get_local_id(0), y, plane % image.z, plane / image.z);
        const int count = at.w < image.w ? image.x - at.x : 0;
        uint4 own = 0;
        if (count > 0)
            own = as_uint4(load_s32s(AT(bands, (int4)(at.x, y / BAND, at.zw)), count)) +
                  sum_columns(AT(src, (int4)(at.x, y - y % BAND, at.zw)), src_layout.y,
                              y % BAND + 1, count);
        own.yw += own.xz;
        own.zw += own.yy;
        scan(sums, own.w);
        if (count > 0)
            store_s32s(AT(dst, at), count, as_int4(own + (carry + sums[get_local_id(0)] - own.w)));
        carry += sums[LOCAL_X - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
#endif
