// Implicit GEMM. A group sums 64 pixels of 64 outputs over one slice of the depth, a step of 16 at
// a time, and a work-item sums two blocks of those. Windows are lowered only on their way into
// local memory. `size` holds the pixels counted to a row, the whole depth, that of a slice, and
// whether the results go to `sums`.

enum { TILE = 64, STEP = 16, ITEMS_ACROSS = TILE / 4, ITEMS_DOWN = LOCAL_X / ITEMS_ACROSS };

// A row for each k. The spare quad keeps the transposing stores of two work-items in different
// banks.
typedef struct {
    float4 pixels[STEP][TILE / 4 + 1], weights[STEP][TILE / 4];
} Step;

// A work-item's share of a step: two quads of one pixel, and two of weights.
typedef struct {
    float4 pixels[2], weights[2];
} Fetched;

int4 pixel_point(const Layer *layer, int pitch, uint pixel) {
    const uint row = pixel / (uint)pitch;
    const uint height = layer->dst_shape.y;
    return (int4)((int)(pixel % (uint)pitch), (int)(row % height), 0, (int)(row / height));
}

bool is_output(const Layer *layer, int4 at) {
    return at.x < layer->dst_shape.x && at.w < layer->dst_shape.w;
}

float4 fetch_quad(const Layer *layer, int4 corner, global const int4 *taps, int k) {
#if POINTWISE
    return load_quad(layer, corner + (int4)(0, 0, k, 0), layer->inputs - k);
#else
    const int4 tap = taps[k / 4];
    return load_padded_quad(layer, corner + (int4)(tap.xyz, 0), tap.w);
#endif
}

// A work-item beyond the outputs has no `weights`.
void fetch(Fetched *fetched, const Layer *layer, int4 corner, global const int4 *taps,
           global const float *weights, int pitch, int k) {
    const int id = get_local_id(0);
#pragma unroll
    for (int i = 0; i < 2; i++) {
        const int row = k + id / ITEMS_ACROSS + i * ITEMS_DOWN;
        fetched->pixels[i] = fetch_quad(layer, corner, taps, k + id % 2 * 4 + i * 8);
        fetched->weights[i] = weights ? *(global const float4 *)(weights + row * pitch) : (float4)0;
    }
}

void share(local Step *tiles, const Fetched *fetched) {
    const int id = get_local_id(0);
#pragma unroll
    for (int i = 0; i < 2; i++) {
        const int k = id % 2 * 4 + i * 8;
        ((local float *)tiles->pixels[k])[id / 2] = fetched->pixels[i].x;
        ((local float *)tiles->pixels[k + 1])[id / 2] = fetched->pixels[i].y;
        ((local float *)tiles->pixels[k + 2])[id / 2] = fetched->pixels[i].z;
        ((local float *)tiles->pixels[k + 3])[id / 2] = fetched->pixels[i].w;
        tiles->weights[id / ITEMS_ACROSS + i * ITEMS_DOWN][id % ITEMS_ACROSS] = fetched->weights[i];
    }
}

void add_products(float4 blocks[8], local const Step *tiles, int2 item) {
#pragma unroll 4
    for (int k = 0; k < STEP; k++) {
        const float4 weights = tiles->weights[k][item.x];
#pragma unroll
        for (int i = 0; i < 2; i++) {
            const float4 pixels = tiles->pixels[k][item.y + i * ITEMS_DOWN];
            blocks[4 * i] += pixels.x * weights;
            blocks[4 * i + 1] += pixels.y * weights;
            blocks[4 * i + 2] += pixels.z * weights;
            blocks[4 * i + 3] += pixels.w * weights;
        }
    }
}

// Only in NCHW are the pixels of a block sure to be in one row.
void store_pixels(const Layer *layer, TENSOR(float, sums), int4 size, int pixel, int channel,
                  int count, const float4 *block) {
    const int slice = get_group_id(2) / layer->groups;
    int4 at = pixel_point(layer, size.x, pixel) + (int4)(0, 0, channel, 0);
    if (!size.w && !layer->is_nhwc) {
        if (is_output(layer, at))
            store_block(layer, at, count, block);
        return;
    }
#pragma unroll
    for (int i = 0; i < 4; i++) {
        at.xyw = pixel_point(layer, size.x, pixel + i).xyw;
        const int row = at.w * layer->dst_shape.y + at.y;
        if (is_output(layer, at) && size.w)
            store_floats(AT(sums, (int4)(channel, at.x, row, slice)), count, block[i]);
        else if (is_output(layer, at))
            store_reals(AT(layer->dst, at.zxyw), count, finish_quad(layer, channel, block[i]));
    }
}

kernel __attribute__((reqd_work_group_size(LOCAL_X, 1, 1))) void
convolution_tiled(LAYER_PARAMETERS, TENSOR(const float, weights), TENSOR(const int, taps),
                  int4 size) {
    local Step tiles;
    const Layer layer = LAYER;
    const int id = get_local_id(0);
    const int group = get_group_id(2) % layer.groups;
    const int first_k = get_group_id(2) / layer.groups * size.z;
    const int end = min(first_k + size.z, size.y);
    const int2 tile = (int2)((int)get_group_id(0), (int)get_group_id(1)) * TILE;

    // A pixel beyond the output reads the first one's window, and is never stored.
    int4 corner = pixel_point(&layer, size.x, tile.x + id / 2);
    corner = is_output(&layer, corner) ? corner : (int4)0;
    corner.xyz = (int3)(corner.xy * layer.stride - layer.pad, group * layer.inputs);
    const int fetched_output = tile.y + id % ITEMS_ACROSS * 4;
    const int column = group * ((layer.outputs + 3) & ~3) + fetched_output;
    weights = fetched_output < layer.outputs ? weights + weights_layout.x + column : 0;
    global const int4 *tap_table = (global const int4 *)(taps + taps_layout.x);

    // Neighbouring work-items store neighbouring quads.
    const int2 item = layer.is_nhwc ? (int2)(id % ITEMS_ACROSS, id / ITEMS_ACROSS)
                                    : (int2)(id / ITEMS_DOWN, id % ITEMS_DOWN);
    float4 blocks[8] = {0};
    Fetched fetched;
    fetch(&fetched, &layer, corner, tap_table, weights, weights_layout.y, first_k);
    for (int k = first_k + STEP; k <= end; k += STEP) {
        share(&tiles, &fetched);
        barrier(CLK_LOCAL_MEM_FENCE);
        // The next step's loads are in flight during this step's arithmetic.
        if (k < end)
            fetch(&fetched, &layer, corner, tap_table, weights, weights_layout.y, k);
        add_products(blocks, &tiles, item);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    const int output = tile.y + 4 * item.x;
#pragma unroll
    for (int i = 0; i < 2; i++)
        if (output < layer.outputs)
            store_pixels(&layer, sums, sums_layout, size, tile.x + 4 * (item.y + i * ITEMS_DOWN),
                         group * layer.outputs + output, layer.outputs - output, blocks + 4 * i);
}
