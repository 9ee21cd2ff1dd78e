// Shaders in which a work-item makes one block of the output.

layout(location = 11) uniform ivec4 grid;

#if defined(ENTRY_convolution_direct)

ARRAY(readonly, vec4, weights, 10)

// Adds one group's products. `mine` is 1 for the outputs that belong to it, and 0 for the others.
void add_group(inout mat4 block, ivec4 corner, int from, vec4 mine) {
    int pitch = weights_layout.y / 4;
    for (int j = 0; j < TAPS.y; j++)
        for (int i = 0; i < TAPS.x; i++)
            for (int c = 0; c < INPUTS; c += 4, from += 4 * pitch) {
                mat4 filters = mat4(weights_array[from] * mine, weights_array[from + pitch] * mine,
                                    weights_array[from + 2 * pitch] * mine,
                                    weights_array[from + 3 * pitch] * mine);
                ivec4 at = corner + ivec4(ivec2(i, j) * DILATION, c, 0);
                for (int x = 0; x < 4; x++, at.x += STRIDE.x)
                    block[x] += filters * load_padded_quad(at, INPUTS - c);
            }
}

mat4 sum_block(ivec4 at) {
    ivec4 groups = quad_channels(at.z) / OUTPUTS;
    mat4 block = mat4(0.0);
    for (int group = groups.x; group <= groups.w; group++)
        add_group(block, ivec4(at.xy * STRIDE - PAD, group * INPUTS, at.w),
                  (weights_layout.x + at.z) / 4, vec4(equal(groups, ivec4(group))));
    return block;
}

#elif defined(ENTRY_convolution_gather)

// The columns and rows of an image of sums, and its slices.
layout(location = 10) uniform ivec4 size;

// Adds up the sums of the inputs whose windows lie over a pixel.
vec4 gather_pixel(ivec4 at, ivec4 offsets) {
    ivec2 place = at.xy + PAD;
    ivec2 first = (max(place - (TAPS - 1) * DILATION, 0) + STRIDE - 1) / STRIDE;
    ivec2 last = min(place / STRIDE, size.xy - 1);
    vec4 total = vec4(0.0);
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++) {
            ivec2 apart = place - ivec2(x, y) * STRIDE;
            ivec2 tap = apart / DILATION;
            if (tap * DILATION != apart)
                continue;
            int channel = (tap.y * TAPS.x + tap.x) * OUTPUTS;
            for (int slice = 0; slice < size.z; slice++)
                total += gather_sums(AT(sums, ivec4(channel, x, at.w * size.y + y, slice)) + offsets);
        }
    return total;
}

mat4 sum_block(ivec4 at) {
    ivec4 own = quad_channels(at.z);
    ivec4 offsets = own + own / OUTPUTS * OUTPUTS * (TAPS.x * TAPS.y - 1);
    mat4 block;
    for (int x = 0; x < 4; x++)
        block[x] = gather_pixel(at + ivec4(x, 0, 0, 0), offsets);
    return block;
}

#endif

void main() {
    ivec4 at = layout_point(grid) * ivec4(4, 1, 4, 1);
    if (at.w < grid.w)
        store_block(at, dst_shape.z - at.z, sum_block(at));
}
