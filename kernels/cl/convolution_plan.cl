// What the floating-point convolutions share. Points and shapes are logical, unless they are called
// stored. A quad is four channels of a pixel, and a block is the quads of four pixels in a row.

// What convolution_launch() passes. LAYER gathers it.
#define LAYER_PARAMETERS                                                                        \
    TENSOR(real, dst), TENSOR(const real, src), TENSOR(float, sums), TENSOR(const float, bias), \
        int4 dst_shape, int4 src_shape, int4 channels, int4 window, int4 spacing, float4 ramp

typedef struct {
    global real *dst;
    global const real *src;
    global const float *bias;
    int4 dst_layout, src_layout, dst_shape, src_shape;
    int inputs, outputs, groups; // the first two are of one group
    int is_nhwc;
    int2 taps, stride, dilation, pad;
    float4 ramp;
} Layer;

// clang-format off
#define LAYER {dst, src, bias + bias_layout.x, dst_layout, src_layout, dst_shape, src_shape, \
               channels.x, channels.y, channels.z, channels.w, window.xy, window.zw, spacing.xy, \
               spacing.zw, ramp}
// clang-format on

int4 stored(const Layer *layer, int4 at) {
    return layer->is_nhwc ? at.zxyw : at;
}

// The work-item's point of a grid, with x the fastest. Its w is past the grid's if it has none.
int4 grid_point(int4 grid) {
    const uint index = get_global_id(1) * get_global_size(0) + get_global_id(0);
    const uint row = index / (uint)grid.x;
    const uint plane = row / (uint)grid.y;
    return (int4)((int)(index % (uint)grid.x), (int)(row % (uint)grid.y),
                  (int)(plane % (uint)grid.z), (int)(plane / (uint)grid.z));
}

// The same, with neighbouring work-items in the order of memory.
int4 layout_point(const Layer *layer, int4 grid) {
    const int4 at = grid_point(stored(layer, grid));
    return layer->is_nhwc ? at.yzxw : at;
}

bool has_pixel(const Layer *layer, int2 at) {
    return (uint)at.x < (uint)layer->src_shape.x && (uint)at.y < (uint)layer->src_shape.y;
}

float4 load_spaced_reals(global const real *from, int step, int count) {
    return (float4)(count > 0 ? load_real(from) : 0, count > 1 ? load_real(from + step) : 0,
                    count > 2 ? load_real(from + 2 * step) : 0,
                    count > 3 ? load_real(from + 3 * step) : 0);
}

// The first `count` channels of an input quad; the rest read as 0.
float4 load_quad(const Layer *layer, int4 at, int count) {
    global const real *from = AT(layer->src, stored(layer, at));
    return layer->is_nhwc ? load_reals(from, count)
                          : load_spaced_reals(from, layer->src_layout.z, count);
}

float4 load_padded_quad(const Layer *layer, int4 at, int count) {
    return has_pixel(layer, at.xy) ? load_quad(layer, at, count) : (float4)0;
}

float4 finish_quad(const Layer *layer, int channel, float4 sums) {
    return apply_ramp(layer->ramp, sums + vload4(0, layer->bias + channel));
}

// Finishes and stores the first `count` channels of a block, as far as the row goes.
void store_block(const Layer *layer, int4 at, int count, const float4 *sums) {
    const float4 a = finish_quad(layer, at.z, sums[0]), b = finish_quad(layer, at.z, sums[1]);
    const float4 c = finish_quad(layer, at.z, sums[2]), d = finish_quad(layer, at.z, sums[3]);
    const bool is_nhwc = layer->is_nhwc;
    const float4 lines[4] = {
        is_nhwc ? a : (float4)(a.x, b.x, c.x, d.x), is_nhwc ? b : (float4)(a.y, b.y, c.y, d.y),
        is_nhwc ? c : (float4)(a.z, b.z, c.z, d.z), is_nhwc ? d : (float4)(a.w, b.w, c.w, d.w)};
    const int pixels = layer->dst_shape.x - at.x;
    global real *to = AT(layer->dst, stored(layer, at));
    const int step = is_nhwc ? layer->dst_layout.y : layer->dst_layout.z;
#pragma unroll
    for (int i = 0; i < 4; i++)
        if (i < (is_nhwc ? pixels : count))
            store_reals(to + i * step, is_nhwc ? count : pixels, lines[i]);
}

float4 gather_floats(global const float *from, int4 offsets) {
    return (float4)(from[offsets.x], from[offsets.y], from[offsets.z], from[offsets.w]);
}

// The channels of an output quad. Those past the last repeat it.
int4 quad_channels(const Layer *layer, int first) {
    return min(first + (int4)(0, 1, 2, 3), (int4)(layer->dst_shape.z - 1));
}
