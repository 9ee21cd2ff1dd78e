// kernels/gpu/image/integral_image.c explains the method. GLSL's integers wrap round.
U8_INPUT(src, 1)
layout(location = 2) uniform ivec4 image;

// Four pixels; those past the end of the row may be anything. Rows past the last repeat it, so that
// no test keeps loads apart.
ivec4 load_row(ivec4 top, int down) {
    return unpack_u8s(
        src_words[AT(src, ivec4(top.x, min(top.y + down, image.y - 1), top.zw)) >> 2]);
}

// The sums of four columns, over `rows` rows from `top`.
ivec4 sum_columns(ivec4 top, int rows) {
    ivec4 sums = ivec4(0);
    for (int i = 0; i < BAND; i++)
        sums += load_row(top, min(i, rows)) * int(i < rows);
    return sums;
}

#if defined(ENTRY_sum_bands)
S32_OUTPUT(bands, 0)
layout(location = 3) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    ivec4 top = item.at * ivec4(1, BAND, 1, 1);
    if (item.count > 0)
        bands_store(AT(bands, item.at), item.count, sum_columns(top, min(image.y - top.y, BAND)));
}
#elif defined(ENTRY_stack_bands)
TENSOR(READ_WRITE, bands, 0)
layout(location = 3) uniform ivec4 shape;

void main() {
    Item item = row_item(shape);
    if (item.count <= 0)
        return;
    uint above = 0u;
    int band = AT(bands, item.at);
    // Several loads go before their stores, which the compiler would not let them pass.
    for (int left = (image.y + BAND - 1) / BAND; left > 0; left -= 8) {
        uint own[8];
        for (int i = 0; i < 8; i++)
            own[i] = bands_words[band + min(i, left - 1) * bands_layout.y];
        for (int i = 0; i < 8; i++, band += bands_layout.y) {
            if (i < left)
                bands_words[band] = above;
            above += own[i];
        }
    }
}
#else
S32_INPUT(bands, 0)
S32_OUTPUT(dst, 3)

shared ivec4 sums[LOCAL_X]; // for each of four rows

// Leaves in each work-item's place the sum of its own numbers and all those before it.
void scan(int id, ivec4 own) {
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
    int strips = (image.y + 3) / 4;
    int strip = int(gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y);
    int plane = strip / strips;
    int y = strip % strips * 4;
    ivec4 carry = ivec4(0);
    for (int left = 0; left < image.x; left += 4 * LOCAL_X) {
        ivec4 at = ivec4(left + 4 * id, y, plane % image.z, plane / image.z);
        int count = at.w < image.w ? image.x - at.x : 0;
        // Nothing is stored to the right of a work-item beyond the image, so any sums will do.
        ivec4 from = ivec4(min(at.x, image.x - 1), y, at.z, min(at.w, image.w - 1));
        ivec4 columns = sum_columns(ivec4(from.x, y - y % BAND, from.zw), y % BAND);
        ivec4 own[4];
        for (int i = 0; i < 4; i++)
            own[i] = columns += load_row(from, i);
        ivec4 above = bands_load(AT(bands, ivec4(at.x, y / BAND, at.zw)), count);
        for (int i = 0; i < 4; i++) {
            own[i] += above;
            own[i].yw += own[i].xz;
            own[i].zw += own[i].yy;
        }
        ivec4 totals = ivec4(own[0].w, own[1].w, own[2].w, own[3].w);
        scan(id, totals);
        ivec4 before = carry + sums[id] - totals;
        for (int i = 0; i < 4; i++)
            if (y + i < image.y)
                dst_store(AT(dst, at) + i * dst_layout.y, count, own[i] + before[i]);
        carry += sums[LOCAL_X - 1];
        barrier();
    }
}
#endif
