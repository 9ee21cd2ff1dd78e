// Implicit GEMM. A group sums 64 pixels of 64 outputs over one slice of the depth, a step of 16 at a
// time, and a work-item sums two blocks of those. Windows are lowered only on their way into shared
// memory.

ARRAY(readonly, vec4, weights, 10)
ARRAY(readonly, ivec4, taps, 11)

// The pixels counted to a row, the whole depth, that of a slice, and whether results go to `sums`.
layout(location = 12) uniform ivec4 size;

const int TILE = 64;
const int STEP = 16;
const int ITEMS_ACROSS = TILE / 4;
const int ITEMS_DOWN = LOCAL_X / ITEMS_ACROSS;

// A row for each k. The spare quad keeps the transposing stores of two work-items in different banks.
const int PIXEL_PITCH = TILE / 4 + 1;
SHARED_QUADS(step_pixels, STEP * PIXEL_PITCH)
SHARED_QUADS(step_weights, STEP * ITEMS_ACROSS)

// The work-item's share of a step: two quads of one pixel, and two of weights.
vec4 fetched_pixels[2];
vec4 fetched_weights[2];

mat4 blocks[2];

ivec4 pixel_point(int pixel) {
    int row = pixel / size.x;
    return ivec4(pixel - row * size.x, row % dst_shape.y, 0, row / dst_shape.y);
}

bool is_output(ivec4 at) {
    return at.x < dst_shape.x && at.w < dst_shape.w;
}

vec4 fetch_quad(ivec4 corner, int k) {
#if POINTWISE
    return load_quad(corner + ivec4(0, 0, k, 0), INPUTS - k);
#else
    ivec4 tap = taps_array[(taps_layout.x + k) >> 2];
    return load_padded_quad(corner + ivec4(tap.xyz, 0), tap.w);
#endif
}

// `column` is negative for a work-item beyond the outputs.
void fetch(int id, ivec4 corner, int column, int k) {
    for (int i = 0; i < 2; i++) {
        int index = AT(weights, ivec4(column, k + id / ITEMS_ACROSS + i * ITEMS_DOWN, 0, 0));
        fetched_pixels[i] = fetch_quad(corner, k + (id & 1) * 4 + i * 8);
        fetched_weights[i] = column >= 0 ? weights_array[index >> 2] : vec4(0.0);
    }
}

void share(int id) {
    for (int i = 0; i < 2; i++) {
        int top = ((id & 1) * 4 + i * 8) * PIXEL_PITCH + (id >> 3);
        for (int k = 0; k < 4; k++)
            step_pixels[4 * (top + k * PIXEL_PITCH) + ((id >> 1) & 3)] = fetched_pixels[i][k];
        step_weights_set(id + i * LOCAL_X, fetched_weights[i]);
    }
}

void add_products(ivec2 item) {
    for (int k = 0; k < STEP; k++) {
        vec4 filters = step_weights_get(k * ITEMS_ACROSS + item.x);
        for (int i = 0; i < 2; i++)
            blocks[i] += outerProduct(filters, step_pixels_get(k * PIXEL_PITCH + item.y + i * ITEMS_DOWN));
    }
}

// Only in NCHW are the pixels of a block sure to be in one row.
void store_pixels(int pixel, int channel, int count, mat4 block) {
    int slice = int(gl_WorkGroupID.z) / GROUPS;
    ivec4 at = pixel_point(pixel) + ivec4(0, 0, channel, 0);
    if (size.w == 0 && !IS_NHWC) {
        if (is_output(at))
            store_block(at, count, block);
        return;
    }
    for (int i = 0; i < 4; i++) {
        at.xyw = pixel_point(pixel + i).xyw;
        int row = at.w * dst_shape.y + at.y;
        if (is_output(at) && size.w != 0)
            store_sums(AT(sums, ivec4(channel, at.x, row, slice)), count, block[i]);
        else if (is_output(at))
            dst_store(AT(dst, at.zxyw), count, finish_quad(channel, block[i]));
    }
}

void main() {
    int id = int(gl_LocalInvocationIndex);
    int group = int(gl_WorkGroupID.z) % GROUPS;
    int first_k = int(gl_WorkGroupID.z) / GROUPS * size.z;
    int end = min(first_k + size.z, size.y);
    ivec2 tile = ivec2(gl_WorkGroupID.xy) * TILE;

    // A pixel beyond the output reads the first one's window, and is never stored.
    ivec4 corner = pixel_point(tile.x + (id >> 1));
    corner = is_output(corner) ? corner : ivec4(0);
    corner.xyz = ivec3(corner.xy * STRIDE - PAD, group * INPUTS);
    int fetched_output = tile.y + id % ITEMS_ACROSS * 4;
    int column = fetched_output < OUTPUTS ? group * ((OUTPUTS + 3) & ~3) + fetched_output : -1;

    // Neighbouring work-items store neighbouring quads.
    ivec2 item = IS_NHWC ? ivec2(id % ITEMS_ACROSS, id / ITEMS_ACROSS)
                         : ivec2(id / ITEMS_DOWN, id % ITEMS_DOWN);
    blocks[0] = blocks[1] = mat4(0.0);
    fetch(id, corner, column, first_k);
    for (int k = first_k + STEP; k <= end; k += STEP) {
        share(id);
        memoryBarrierShared();
        barrier();
        // The next step's loads are in flight during this step's arithmetic.
        if (k < end)
            fetch(id, corner, column, k);
        add_products(item);
        memoryBarrierShared();
        barrier();
    }

    int first = tile.y + 4 * item.x;
    for (int i = 0; i < 2; i++)
        if (first < OUTPUTS)
            store_pixels(tile.x + 4 * (item.y + i * ITEMS_DOWN), group * OUTPUTS + first,
                         OUTPUTS - first, blocks[i]);
}
