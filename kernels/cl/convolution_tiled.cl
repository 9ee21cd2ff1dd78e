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

// A work-item's share of a step: two quads of one pixel, and two of weights. The table's entries
// for the next step come too, so that its loads need not wait for them.
typedef struct {
    float4 pixels[2], weights[2];
    int4 next_taps[2];
} Fetched;

int4 pixel_point(const Layer *layer, int pitch, uint pixel) {
    const uint row = pixel / (uint)pitch;
    const uint height = layer->dst_shape.y;
    return (int4)((int)(pixel % (uint)pitch), (int)(row % height), 0, (int)(row / height));
}

int4 next_pixel(const Layer *layer, int pitch, int4 at) {
    at.xy = at.x + 1 < pitch ? at.xy + (int2)(1, 0) : (int2)(0, at.y + 1);
    at.yw = at.y < layer->dst_shape.y ? at.yw : (int2)(0, at.w + 1);
    return at;
}

bool is_output(const Layer *layer, int4 at) {
    return at.x < layer->dst_shape.x && at.w < layer->dst_shape.w;
}

int channel_pitch(const Layer *layer) {
    return ALIGNED || layer->is_nhwc ? 1 : layer->src_layout.z;
}

void find_taps(Fetched *fetched, const Layer *layer, global const int4 *taps, int step_k) {
#pragma unroll
    for (int i = 0; i < 2; i++) {
        const int k = step_k + get_local_id(0) % 2 * 4 + i * 8;
        fetched->next_taps[i] =
            POINTWISE ? (int4)(0, 0, k * channel_pitch(layer), layer->inputs - k) : taps[k / 4];
    }
}

float4 fetch_quad(const Layer *layer, int index, int count) {
    global const real *from = layer->src + index;
    if (ALIGNED)
        return count > 0 ? load_aligned_reals(from) : (float4)0;
    return load_spaced_reals(from, channel_pitch(layer), count);
}

// `corner` holds the column and row of the pixel's window, and the index of its first element.
void fetch(Fetched *fetched, const Layer *layer, int3 corner, global const int4 *taps,
           global const float *weights, int pitch, int k) {
#pragma unroll
    for (int i = 0; i < 2; i++) {
        const int4 tap = fetched->next_taps[i];
        const bool is_inside = POINTWISE || has_pixel(layer, corner.xy + tap.xy);
        fetched->pixels[i] = fetch_quad(layer, corner.z + tap.z, is_inside ? tap.w : 0);
        const int row = k + get_local_id(0) / ITEMS_ACROSS + i * ITEMS_DOWN;
        fetched->weights[i] = *(global const float4 *)(weights + row * pitch);
    }
    find_taps(fetched, layer, taps, k + STEP);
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
#pragma unroll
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

void store_sums(const Layer *layer, TENSOR(float, sums), int pitch, int pixel, int column,
                const float4 *block) {
    const int slice = get_group_id(2) / layer->groups;
    int4 at = pixel_point(layer, pitch, pixel);
#pragma unroll
    for (int i = 0; i < 4; i++, at = next_pixel(layer, pitch, at)) {
        const int row = at.w * layer->dst_shape.y + at.y;
        if (is_output(layer, at))
            *(global float4 *)AT(sums, (int4)(column, at.x, row, slice)) = block[i];
    }
}

// Only in NCHW are the pixels of a block sure to be in one row.
void store_pixels(const Layer *layer, int pitch, int pixel, int channel, int count,
                  const float4 *block) {
    int4 at = pixel_point(layer, pitch, pixel) + (int4)(0, 0, channel, 0);
    if (!layer->is_nhwc) {
        if (is_output(layer, at))
            store_block(layer, at, count, block);
        return;
    }
    const float4 biases = vload4(0, layer->bias + channel);
#pragma unroll
    for (int i = 0; i < 4; i++, at = next_pixel(layer, pitch, at))
        if (is_output(layer, at))
            store_reals(AT(layer->dst, at.zxyw), count, apply_ramp(layer->ramp, block[i] + biases));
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
    global const int4 *tap_table = (global const int4 *)(taps + taps_layout.x);
    Fetched fetched;
    find_taps(&fetched, &layer, tap_table, first_k);

    // A pixel or an output beyond the last reads what the first does, and is never stored.
    int4 pixel = pixel_point(&layer, size.x, tile.x + id / 2);
    pixel = is_output(&layer, pixel) ? pixel : (int4)0;
    pixel.xyz = (int3)(pixel.xy * layer.stride - layer.pad, group * layer.inputs);
    const int3 corner = (int3)(pixel.xy, element_index(src_layout, stored(&layer, pixel)));
    const int group_column = group * ((layer.outputs + 3) & ~3);
    const int fetched_output = tile.y + id % ITEMS_ACROSS * 4;
    weights +=
        weights_layout.x + group_column + (fetched_output < layer.outputs ? fetched_output : 0);

    // Neighbouring work-items store neighbouring quads.
    const int2 item = layer.is_nhwc || size.w ? (int2)(id % ITEMS_ACROSS, id / ITEMS_ACROSS)
                                              : (int2)(id / ITEMS_DOWN, id % ITEMS_DOWN);
    float4 blocks[8] = {0};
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
    for (int i = 0; i < 2; i++) {
        const int top = tile.x + 4 * (item.y + i * ITEMS_DOWN);
        if (output < layer.outputs && size.w)
            store_sums(&layer, sums, sums_layout, size.x, top, group_column + output,
                       blocks + 4 * i);
        else if (output < layer.outputs)
            store_pixels(&layer, size.x, top, group * layer.outputs + output,
                         layer.outputs - output, blocks + 4 * i);
    }
}
