// kernels/gpu/integral_image.c explains the method. GLSL's integers wrap round.
U8_INPUT(src, 1)
layout(location = 2) uniform ivec4 image;

// The sums of `count` columns, over `rows` rows from `top`.
ivec4 sum_columns(ivec4 top, int rows, int count) {
    ivec4 sums = ivec4(0);
    for (int i = 0; i < rows; i++)
        sums += src_load(AT(src, top) + i * src_layout.y, count);
    return sums;
}

#if defined(ENTRY_sum_bands)
S32_OUTPUT(bands, 0)
layout(location = 3) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    ivec4 top = item.at * ivec4(1, BAND, 1, 1);
    if (item.count > 0)
        bands_store(AT(bands, item.at), item.count,
                    sum_columns(top, min(image.y - top.y, BAND), item.count));
}
#elif defined(ENTRY_stack_bands)
TENSOR(READ_WRITE, bands, 0)
layout(location = 3) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    uint above = 0u;
    for (int y = 0, band = AT(bands, item.at); y < image.y; y += BAND, band += bands_layout.y) {
        uint own = bands_words[band];
        bands_words[band] = above;
        above += own;
    }
}
#else
S32_INPUT(bands, 0)
S32_OUTPUT(dst, 3)

shared int sums[LOCAL_X];

// Leaves in each work-item's place the sum of its own number and all those before it.
void scan(int id, int own) {
    for (int apart = 1; apart < LOCAL_X; apart *= 2) {
        sums[id] = own;
        barrier();
        if (id >= apart)
            own += sums[id - apart];
        barrier();
    }
    sums[id] = own;
    barrier();
}

void main() {
    int id = int(gl_LocalInvocationID.x);
    int row = int(gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y);
    int plane = row / image.y;
    int y = row % image.y;
    int carry = 0;
    for (int left = 0; left < image.x; left += 4 * LOCAL_X) {
        ivec4 at = ivec4(left + 4 * id, y, plane % image.z, plane / image.z);
        int count = at.w < image.w ? image.x - at.x : 0;
        ivec4 own = ivec4(0);
        if (count > 0)
            own = bands_load(AT(bands, ivec4(at.x, y / BAND, at.zw)), count) +
                  sum_columns(ivec4(at.x, y - y % BAND, at.zw), y % BAND + 1, count);
        own.yw += own.xz;
        own.zw += own.yy;
        scan(id, own.w);
        dst_store(AT(dst, at), count, own + (carry + sums[id] - own.w));
        carry += sums[LOCAL_X - 1];
        barrier();
    }
}
#endif
