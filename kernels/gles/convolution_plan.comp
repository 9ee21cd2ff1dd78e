// What the floating-point convolutions share. Points and shapes are logical, unless they are called
// stored. A quad is four channels of a pixel, and a block is the quads of four pixels in a row.

// A tensor as one array, since a shader may have only eight.
// clang-format off
#define ARRAY(access, type, name, place) \
    layout(std430, binding = place) access buffer name##_block { type name##_array[]; }; \
    layout(location = place) uniform ivec4 name##_layout;
// clang-format on

// What convolution_launch() passes. A shader declares `sums` as it needs them.
REAL_OUTPUT(dst, 0)
REAL_INPUT(src, 1)
ARRAY(readonly, float, bias, 3)
layout(location = 4) uniform ivec4 dst_shape;
layout(location = 5) uniform ivec4 src_shape;
layout(location = 6) uniform ivec4 channels;
layout(location = 7) uniform ivec4 window;
layout(location = 8) uniform ivec4 spacing;
layout(location = 9) uniform vec4 ramp;

#define INPUTS channels.x // of one group
#define OUTPUTS channels.y
#define GROUPS channels.z
#define IS_NHWC (channels.w != 0)
#define TAPS window.xy
#define STRIDE window.zw
#define DILATION spacing.xy
#define PAD spacing.zw

ivec4 stored(ivec4 at) {
    return IS_NHWC ? at.zxyw : at;
}

// The work-item's point of a grid, with x the fastest. Its w is past the grid's if it has none.
ivec4 grid_point(ivec4 grid) {
    uvec3 size = uvec3(grid.xyz);
    uint index = gl_WorkGroupID.y * gl_NumWorkGroups.x * uint(LOCAL_X) + gl_GlobalInvocationID.x;
    uint row = index / size.x;
    uint plane = row / size.y;
    return ivec4(index % size.x, row % size.y, plane % size.z, plane / size.z);
}

// The same, with neighbouring work-items in the order of memory.
ivec4 layout_point(ivec4 grid) {
    ivec4 at = grid_point(stored(grid));
    return IS_NHWC ? at.yzxw : at;
}

bool has_pixel(ivec2 at) {
    return all(lessThan(uvec2(at), uvec2(src_shape.xy)));
}

// The first `count` channels of an input quad; the rest read as 0.
vec4 load_quad(ivec4 at, int count) {
    int from = AT(src, stored(at));
    if (IS_NHWC && count >= 4 && (from & 3) == 0)
        return src_load(from, 4);
    int pitch = IS_NHWC ? 1 : src_layout.z;
    return vec4(count > 0 ? src_get(from) : 0.0, count > 1 ? src_get(from + pitch) : 0.0,
                count > 2 ? src_get(from + 2 * pitch) : 0.0,
                count > 3 ? src_get(from + 3 * pitch) : 0.0);
}

vec4 load_padded_quad(ivec4 at, int count) {
    return load_quad(at, has_pixel(at.xy) ? count : 0);
}

vec4 bias_quad(int channel) {
    int i = bias_layout.x + channel;
    return vec4(bias_array[i], bias_array[i + 1], bias_array[i + 2], bias_array[i + 3]);
}

// Finishes and stores the first `count` channels of a block, as far as the row goes.
void store_block(ivec4 at, int count, mat4 block) {
    vec4 biases = bias_quad(at.z);
    for (int i = 0; i < 4; i++)
        block[i] = apply_ramp(ramp, block[i] + biases);
    mat4 lines = IS_NHWC ? block : transpose(block);
    int pixels = dst_shape.x - at.x;
    int to = AT(dst, stored(at));
    int pitch = IS_NHWC ? dst_layout.y : dst_layout.z;
    for (int i = 0; i < 4; i++)
        if (i < (IS_NHWC ? pixels : count))
            dst_store(to + i * pitch, IS_NHWC ? count : pixels, lines[i]);
}

// clang-format off
#define SUMS_INPUT \
    ARRAY(readonly, float, sums, 2) \
    vec4 gather_sums(ivec4 from) { \
        return vec4(sums_array[from.x], sums_array[from.y], \
                    sums_array[from.z], sums_array[from.w]); \
    }
// clang-format on

// The channels of an output quad. Those past the last repeat it.
ivec4 quad_channels(int first) {
    return min(first + ivec4(0, 1, 2, 3), dst_shape.z - 1);
}
