// A work-item sums one row of a window for a quad of outputs. The first row's also takes the bias.
kernel void locally_connected(LAYER_PARAMETERS, TENSOR(const real, weights), int4 grid) {
    const Layer layer = LAYER;
    const int4 at = grid_point(grid) * (int4)(4, 1, 1, 1); // a point of the sums
    if (at.w >= grid.w)
        return;
    const int2 place = (int2)(at.y, at.z % dst_shape.y);
    const int row_depth = layer.taps.x * layer.inputs;
    const int pitch = weights_layout.z;
    weights = AT(weights, (int4)(at.x, place.y * dst_shape.x + place.x, 0, 0));
    float4 total =
        at.w == 0 ? load_aligned_reals(weights + layer.taps.y * row_depth * pitch) : (float4)0;
    for (int i = 0; i < layer.taps.x; i++) {
        const int2 pixel = place * layer.stride - layer.pad + (int2)(i, at.w) * layer.dilation;
        global const real *tap = weights + (at.w * row_depth + i * layer.inputs) * pitch;
        for (int c = 0; c < layer.inputs && has_pixel(&layer, pixel); c += 4) {
            const int count = layer.inputs - c;
            const float4 quad = load_quad(&layer, (int4)(pixel, c, at.z / dst_shape.y), count);
            const float each[4] = {quad.x, quad.y, quad.z, quad.w};
            // Past the last channel the quad holds zeros, so any weights will do.
#pragma unroll
            for (int k = 0; k < 4; k++)
                total += each[k] * load_aligned_reals(tap + (c + min(k, count - 1)) * pitch);
        }
    }
    *(global float4 *)AT(sums, at) = total;
}
