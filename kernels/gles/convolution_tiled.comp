// Implicit GEMM. A group sums 64 pixels of 64 outputs over one slice of the depth, a step of 16 at
// a time, and a work-item sums two blocks of those. Windows are lowered only on their way into
// shared memory.

ARRAY(writeonly, vec4, sums, 2)
ARRAY(readonly, vec4, weights, 10)
ARRAY(readonly, ivec4, taps, 11)

// The pixels counted to a row, the whole depth, that of a slice, and whether results go to `sums`.
layout(location = 12) uniform ivec4 size;

const int TILE = 64;
const int STEP = 16;
const int ITEMS_ACROSS = TILE / 4;
const int ITEMS_DOWN = LOCAL_X / ITEMS_ACROSS;

// A row for each k. The spare quad puts two work-items' transposing stores in different banks.
const int PIXEL_PITCH = TILE / 4 + 1;
SHARED_QUADS(step_pixels, (STEP * PIXEL_PITCH))
SHARED_QUADS(step_weights, (STEP * ITEMS_ACROSS))

// The work-item's share of a step: two quads of one pixel, and two of weights.
vec4 fetched_pixels[2];
vec4 fetched_weights[2];
int fetched_counts[2]; // of the channels that exist in each quad of the pixel

// The table's entries for the pixels of the next fetch, which so need not wait for them.
ivec4 next_taps[2];

mat4 blocks[2];

ivec4 pixel_point(int pixel) {
    uint row = uint(pixel) / uint(size.x);
    uint batch = row / uint(dst_shape.y);
    return ivec4(pixel - int(row) * size.x, int(row) - int(batch) * dst_shape.y, 0, batch);
}

ivec4 next_pixel(ivec4 at) {
    at.xy = at.x + 1 < size.x ? at.xy + ivec2(1, 0) : ivec2(0, at.y + 1);
    at.yw = at.y < dst_shape.y ? at.yw : ivec2(0, at.w + 1);
    return at;
}

bool is_output(ivec4 at) {
    return at.x < dst_shape.x && at.w < dst_shape.w;
}

int channel_pitch() {
    return ALIGNED != 0 || IS_NHWC ? 1 : src_layout.z;
}

void find_taps(int id, int step_k) {
    for (int i = 0; i < 2; i++) {
        int k = step_k + (id & 1) * 4 + i * 8;
#if POINTWISE
        next_taps[i] = ivec4(0, 0, k * channel_pitch(), INPUTS - k);
#else
        next_taps[i] = taps_array[(taps_layout.x + k) >> 2];
#endif
    }
}

// NVIDIA's driver waits for a load at the end of its branch. So this has none: it reads something
// else in place of what does not exist, and share() clears that.
vec4 fetch_quad(int from, int count) {
#if ALIGNED
    return src_load_aligned(mix(src_layout.x, from, count > 0));
#else
    ivec4 each = mix(ivec4(src_layout.x), from + ivec4(0, 1, 2, 3) * channel_pitch(),
                     lessThan(ivec4(0, 1, 2, 3), ivec4(count)));
    return vec4(src_get(each.x), src_get(each.y), src_get(each.z), src_get(each.w));
#endif
}

// `corner` holds the column and row of the pixel's window, and the index of its first element.
void fetch(int id, ivec3 corner, int column, int k) {
    for (int i = 0; i < 2; i++) {
        ivec4 tap = next_taps[i];
        bool is_inside = POINTWISE != 0 || has_pixel(corner.xy + tap.xy);
        fetched_counts[i] = mix(0, tap.w, is_inside);
        fetched_pixels[i] = fetch_quad(corner.z + tap.z, fetched_counts[i]);
        int row = k + id / ITEMS_ACROSS + i * ITEMS_DOWN;
        fetched_weights[i] = weights_array[AT(weights, ivec4(column, row, 0, 0)) >> 2];
    }
    find_taps(id, k + STEP);
}

void share(int id) {
    for (int i = 0; i < 2; i++) {
        int top = ((id & 1) * 4 + i * 8) * PIXEL_PITCH + (id >> 3);
        vec4 pixels = first_reals(fetched_pixels[i], fetched_counts[i]);
        for (int k = 0; k < 4; k++)
            step_pixels[4 * (top + k * PIXEL_PITCH) + ((id >> 1) & 3)] = pixels[k];
        step_weights_set(id + i * LOCAL_X, fetched_weights[i]);
    }
}

void add_products(ivec2 item) {
    for (int k = 0; k < STEP; k++) {
        vec4 filters = step_weights_get(k * ITEMS_ACROSS + item.x);
        for (int i = 0; i < 2; i++)
            blocks[i] +=
                outerProduct(filters, step_pixels_get(k * PIXEL_PITCH + item.y + i * ITEMS_DOWN));
    }
}

void store_sums(int pixel, int column, mat4 block) {
    int slice = int(gl_WorkGroupID.z) / GROUPS;
    ivec4 at = pixel_point(pixel);
    for (int i = 0; i < 4; i++, at = next_pixel(at))
        if (is_output(at))
            sums_array[AT(sums, ivec4(column, at.x, at.w * dst_shape.y + at.y, slice)) >> 2] =
                block[i];
}

// Only in NCHW are the pixels of a block sure to be in one row.
void store_pixels(int pixel, int channel, int count, mat4 block) {
    ivec4 at = pixel_point(pixel) + ivec4(0, 0, channel, 0);
    if (!IS_NHWC) {
        if (is_output(at))
            store_block(at, count, block);
        return;
    }
    vec4 biases = bias_quad(channel);
    for (int i = 0; i < 4; i++, at = next_pixel(at))
        if (is_output(at))
            dst_store(AT(dst, at.zxyw), count, apply_ramp(ramp, block[i] + biases));
}

void main() {
    int id = int(gl_LocalInvocationIndex);
    int group = int(gl_WorkGroupID.z) % GROUPS;
    int first_k = int(gl_WorkGroupID.z) / GROUPS * size.z;
    int end = min(first_k + size.z, size.y);
    ivec2 tile = ivec2(gl_WorkGroupID.xy) * TILE;
    find_taps(id, first_k);

    // A pixel or an output beyond the last reads what the first does, and is never stored.
    ivec4 pixel = pixel_point(tile.x + (id >> 1));
    pixel = is_output(pixel) ? pixel : ivec4(0);
    pixel.xyz = ivec3(pixel.xy * STRIDE - PAD, group * INPUTS);
    ivec3 corner = ivec3(pixel.xy, AT(src, stored(pixel)));
    int group_column = group * ((OUTPUTS + 3) & ~3);
    int fetched_output = tile.y + id % ITEMS_ACROSS * 4;
    int column = group_column + (fetched_output < OUTPUTS ? fetched_output : 0);

    // Neighbouring work-items store neighbouring quads.
    ivec2 item = IS_NHWC || size.w != 0 ? ivec2(id % ITEMS_ACROSS, id / ITEMS_ACROSS)
                                        : ivec2(id / ITEMS_DOWN, id % ITEMS_DOWN);
    blocks[0] = blocks[1] = mat4(0.0);
    fetch(id, corner, column, first_k);
    for (int k = first_k + STEP; k <= end; k += STEP) {
        share(id);
        memoryBarrierShared();
        barrier();
        // The next step's loads are in flight during this step's arithmetic.
        fetch(id, corner, column, min(k, size.y - STEP));
        add_products(item);
        memoryBarrierShared();
        barrier();
    }

    int first = tile.y + 4 * item.x;
    for (int i = 0; i < 2; i++) {
        int top = tile.x + 4 * (item.y + i * ITEMS_DOWN);
        if (first < OUTPUTS && size.w != 0)
            store_sums(top, group_column + first, blocks[i]);
        else if (first < OUTPUTS)
            store_pixels(top, group * OUTPUTS + first, OUTPUTS - first, blocks[i]);
    }
}
