// kernels/gpu/image/integral_image.c explains the method. Sums are unsigned, so that they may wrap
// round.

// The first `rows` of four rows, with their loads in flight together. The rest read as 0.
void load_rows(int4 *four, global const uchar *top, int stride, int rows, int count) {
    if (rows >= 4 && count >= 4 && is_aligned(top, 4) && (stride & 3) == 0)
#pragma unroll
        for (int i = 0; i < 4; i++)
            four[i] = convert_int4(*(global const uchar4 *)(top + i * stride));
    else
#pragma unroll
        for (int i = 0; i < 4; i++)
            four[i] = load_u8s(top + i * stride, i < rows ? count : 0);
}

// The sums of `count` columns, over `rows` rows from `top`.
uint4 sum_columns(global const uchar *top, int stride, int rows, int count) {
    int4 sums = 0;
    for (int i = 0; i < rows; i += 4) {
        int4 four[4];
        load_rows(four, top + i * stride, stride, rows - i, count);
        sums += four[0] + four[1] + four[2] + four[3];
    }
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
    // Several loads go before their stores, which the compiler would not let them pass.
    for (int left = (image.y + BAND - 1) / BAND; left > 0; left -= 8) {
        uint own[8];
#pragma unroll
        for (int i = 0; i < 8; i++)
            own[i] = band[min(i, left - 1) * bands_layout.y];
#pragma unroll
        for (int i = 0; i < 8; i++, band += bands_layout.y) {
            if (i < left)
                *band = above;
            above += own[i];
        }
    }
}
#else
// Leaves in each work-item's place the sum of its own numbers and all those before it.
void scan(local uint4 *sums, uint4 own) {
    const int id = get_local_id(0);
    for (int distance = 1; distance < LOCAL_X; distance *= 2) {
        sums[id] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        own += id >= distance ? sums[id - distance] : (uint4)0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    sums[id] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void scan_rows(TENSOR(const int, bands), TENSOR(const uchar, src), int4 image,
                      TENSOR(int, dst)) {
    local uint4 sums[LOCAL_X]; // for each of four rows
    const int strips = (image.y + 3) / 4;
    const int strip = get_global_id(2) * get_global_size(1) + get_global_id(1);
    const int plane = strip / strips;
    const int y = strip % strips * 4;
    uint4 carry = 0;
    for (int left = 0; left < image.x; left += 4 * LOCAL_X) {
        const int4 at =
            (int4)(left + 4 * (int)get_local_id(0), y, plane % image.z, plane / image.z);
        const int count = at.w < image.w ? image.x - at.x : 0;
        int4 pixels[4];
        load_rows(pixels, AT(src, at), src_layout.y, image.y - y, count);
        uint4 columns =
            as_uint4(load_s32s(AT(bands, (int4)(at.x, y / BAND, at.zw)), count)) +
            sum_columns(AT(src, (int4)(at.x, y - y % BAND, at.zw)), src_layout.y, y % BAND, count);
        uint4 own[4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            own[i] = columns += as_uint4(pixels[i]);
            own[i].yw += own[i].xz;
            own[i].zw += own[i].yy;
        }
        const uint4 totals = (uint4)(own[0].w, own[1].w, own[2].w, own[3].w);
        scan(sums, totals);
        uint4 before = carry + sums[get_local_id(0)] - totals;
#pragma unroll
        for (int i = 0; i < 4; i++, before = before.yzwx)
            if (y + i < image.y)
                store_s32s(AT(dst, at) + i * dst_layout.y, count, as_int4(own[i] + before.x));
        carry += sums[LOCAL_X - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
#endif
