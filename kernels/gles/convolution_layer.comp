// Shaders in which a work-item makes one block of the output, or one quad.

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

void main() {
    ivec4 at = layout_point(grid) * ivec4(4, 1, 4, 1);
    if (at.w >= grid.w)
        return;
    ivec4 groups = quad_channels(at.z) / OUTPUTS;
    mat4 block = mat4(0.0);
    for (int group = groups.x; group <= groups.w; group++)
        add_group(block, ivec4(at.xy * STRIDE - PAD, group * INPUTS, at.w),
                  (weights_layout.x + at.z) / 4, vec4(equal(groups, ivec4(group))));
    store_block(at, dst_shape.z - at.z, block);
}

#elif defined(ENTRY_convolution_gather)

SUMS_INPUT

// The columns and rows of an image of sums, its slices, and the channels that it gives a group.
layout(location = 10) uniform ivec4 size;

// Four slices at a time, so that their loads are in flight together.
vec4 add_slices(ivec4 from) {
    if (size.z == 1)
        return gather_sums(from);
    vec4 total = vec4(0.0);
    for (int slice = 0; slice < size.z; slice += 4)
        for (int i = 0; i < 4; i++) {
            vec4 found = gather_sums(from + min(slice + i, size.z - 1) * sums_layout.w);
            total += mix(vec4(0.0), found, lessThan(ivec4(slice + i), size.zzzz));
        }
    return total;
}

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
            total += add_slices(AT(sums, ivec4(channel, x, at.w * size.y + y, 0)) + offsets);
        }
    return total;
}

// In NHWC a work-item takes one pixel.
void main() {
    ivec4 at = layout_point(grid) * ivec4(IS_NHWC ? 1 : 4, 1, 4, 1);
    if (at.w >= grid.w)
        return;
    ivec4 own = quad_channels(at.z);
    ivec4 offsets = GROUPS > 1 ? own + own / OUTPUTS * (size.w - OUTPUTS) : own;
    if (IS_NHWC) {
        vec4 biases = bias_quad(at.z);
        dst_store(AT(dst, at.zxyw), dst_shape.z - at.z,
                  apply_ramp(ramp, gather_pixel(at, offsets) + biases));
        return;
    }
    mat4 block;
    for (int x = 0; x < 4; x++)
        block[x] = gather_pixel(at + ivec4(x, 0, 0, 0), offsets);
    store_block(at, dst_shape.z - at.z, block);
}

#endif
