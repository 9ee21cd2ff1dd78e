// Kernels in which a work-item makes one block of the output, or one quad.

#if defined(ENTRY_convolution_direct)

// Adds one group's products. `mine` is 1 for the outputs that belong to it, and 0 for the others.
void add_group(const Layer *layer, float4 *block, int4 corner, global const float4 *weights,
               int pitch, float4 mine) {
    for (int j = 0; j < layer->taps.y; j++)
        for (int i = 0; i < layer->taps.x; i++)
            for (int c = 0; c < layer->inputs; c += 4, weights += 4 * pitch) {
                const float4 w0 = weights[0] * mine, w1 = weights[pitch] * mine;
                const float4 w2 = weights[2 * pitch] * mine, w3 = weights[3 * pitch] * mine;
                int4 at = corner + (int4)((int2)(i, j) * layer->dilation, c, 0);
#pragma unroll
                for (int x = 0; x < 4; x++, at.x += layer->stride.x) {
                    const float4 quad = load_padded_quad(layer, at, layer->inputs - c);
                    block[x] = block[x] + quad.x * w0 + quad.y * w1 + quad.z * w2 + quad.w * w3;
                }
            }
}

kernel void convolution_direct(LAYER_PARAMETERS, TENSOR(const float, weights), int4 grid) {
    const Layer layer = LAYER;
    const int4 at = layout_point(&layer, grid) * (int4)(4, 1, 4, 1);
    if (at.w >= grid.w)
        return;
    const int4 groups = quad_channels(&layer, at.z) / layer.outputs;
    float4 block[4] = {0};
    for (int group = groups.x; group <= groups.w; group++)
        add_group(&layer, block,
                  (int4)(at.xy * layer.stride - layer.pad, group * layer.inputs, at.w),
                  (global const float4 *)AT(weights, (int4)(at.z, 0, 0, 0)), weights_layout.y / 4,
                  select((float4)0, (float4)1, groups == group));
    store_block(&layer, at, dst_shape.z - at.z, block);
}

#elif defined(ENTRY_convolution_gather)

// Four slices at a time, so that their loads are in flight together.
float4 add_slices(global const float *from, int4 offsets, int pitch, int slices) {
    float4 total = 0;
    for (int slice = 0; slice < slices; slice += 4) {
        float4 found[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            found[i] =
                slice + i < slices ? gather_floats(from + (slice + i) * pitch, offsets) : (float4)0;
        total += (found[0] + found[1]) + (found[2] + found[3]);
    }
    return total;
}

// Adds up the sums of the inputs whose windows lie over a pixel. `size` holds the columns and rows
// of an image of sums, its slices, and the channels that it gives a group.
float4 gather_pixel(const Layer *layer, TENSOR(const float, sums), int4 size, int4 at,
                    int4 offsets) {
    const int2 place = at.xy + layer->pad;
    const int2 before = max(place - (layer->taps - 1) * layer->dilation, (int2)0);
    const int2 first = (before + layer->stride - 1) / layer->stride;
    const int2 last = min(place / layer->stride, size.xy - 1);
    float4 total = 0;
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++) {
            const int2 apart = place - (int2)(x, y) * layer->stride;
            const int2 tap = apart / layer->dilation;
            if (any(tap * layer->dilation != apart))
                continue;
            const int channel = (tap.y * layer->taps.x + tap.x) * layer->outputs;
            total += add_slices(AT(sums, (int4)(channel, x, at.w * size.y + y, 0)), offsets,
                                sums_layout.w, size.z);
        }
    return total;
}

// In NHWC a work-item takes one pixel.
kernel void convolution_gather(LAYER_PARAMETERS, int4 size, int4 grid) {
    const Layer layer = LAYER;
    const int4 at = layout_point(&layer, grid) * (int4)(layer.is_nhwc ? 1 : 4, 1, 4, 1);
    if (at.w >= grid.w)
        return;
    const int4 own = quad_channels(&layer, at.z);
    const int4 offsets =
        layer.groups > 1 ? own + own / layer.outputs * (size.w - layer.outputs) : own;
    if (layer.is_nhwc) {
        const float4 total = gather_pixel(&layer, sums, sums_layout, size, at, offsets);
        store_reals(AT(dst, at.zxyw), dst_shape.z - at.z, finish_quad(&layer, at.z, total));
        return;
    }
    float4 block[4];
#pragma unroll
    for (int x = 0; x < 4; x++)
        block[x] = gather_pixel(&layer, sums, sums_layout, size, at + (int4)(x, 0, 0, 0), offsets);
    store_block(&layer, at, dst_shape.z - at.z, block);
}

#endif
