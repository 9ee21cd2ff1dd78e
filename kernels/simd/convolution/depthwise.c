// Gives each row of the output a table of its input pixels, so that the arithmetic meets no border.
// Planes of reals have a kernel of their own; planes of bytes are transposed.
#include "kernels/simd/convolution/depthwise.h"

#include "kernels/simd/convolution/depthwise_planes.h"
#include "kernels/simd/convolution/depthwise_rows.h"
#include "kernels/simd/moves/layouts.h"

typedef struct {
    ConvolutionLayer op;  // as the arithmetic sees it
    AssayTensor src, dst; // the caller's
    AssayTensor pixels;   // src with its channels last, before each is repeated for its outputs
    DepthwisePlanes *planes;
    DepthwiseMethod method;
    const void *padding; // a pixel of zero points
    const void **tables; // one for each thread
    int span;
} Plan;

// Whole cache lines, so that threads share none.
static size_t table_size(const Plan *plan) {
    return (size_t)assay_round_up(plan->span * plan->op.window.kernel.height, 8);
}

static void list_pixels(const Plan *plan, const void **table, int y, int batch) {
    const AssayTensor *src = &plan->op.layer.src;
    const AssayShape image = plan->op.layer.shape;
    const int span = plan->span;
    const void *padding = plan->padding;
    const int left = assay_min(plan->op.window.pad.left, span);
    int x = 0;
    if (y >= 0 && y < image.height) {
        const ptrdiff_t pitch = src->stride * assay_types[src->type].size;
        const char *pixel = assay_address(src, (AssayPoint){0, 0, y, batch});
        for (; x < left; x++)
            table[x] = padding;
        for (const int end = assay_min(left + image.width, span); x < end; x++)
            table[x] = pixel + (x - left) * pitch;
    }
    for (; x < span; x++)
        table[x] = padding;
}

static void sum_rows(const AssayCall *call, AssayRange rows) {
    const Plan *plan = call->state;
    const ConvolutionLayer *op = &plan->op;
    const int height = assay_logical_shape(&op->layer.dst).height;
    const void **table = plan->tables + (size_t)rows.thread * table_size(plan);
    for (int row = rows.first; row < rows.end; row++) {
        for (int j = 0; j < op->window.kernel.height; j++)
            list_pixels(plan, table + j * plan->span, window_row(&op->window, row % height, j),
                        row / height);
        plan->method.sum_row(op, plan->method.packed,
                             (DepthwiseRow){table, assay_plane(&op->layer.dst, row)});
    }
}

SPECIALISED void repeat_elements(size_t size, char *to, const char *from, int count, int times) {
    for (int i = 0; i < count; i++, from += size)
        for (int j = 0; j < times; j++, to += size)
            memcpy(to, from, size);
}

static void repeat_channels(const AssayCall *call, AssayRange pixels) {
    const Plan *plan = call->state;
    const int channels = plan->op.groups;
    const int times = plan->op.out_channels / channels;
    for (int pixel = pixels.first; pixel < pixels.end; pixel++) {
        char *to = assay_row(&plan->op.layer.src, pixel);
        const char *from = assay_row(&plan->pixels, pixel);
        if (plan->src.type == ASSAY_F32)
            repeat_elements(4, to, from, channels, times);
        else if (plan->src.type == ASSAY_F16)
            repeat_elements(2, to, from, channels, times);
        else
            repeat_elements(1, to, from, channels, times);
    }
}

static void prepare_rows(AssayCall *call, Plan *plan) {
    const ConvolutionLayer *op = &plan->op;
    WeightedLayer *layer = &plan->op.layer;
    layer->src = plan->pixels = in_layout(call, &plan->src, ASSAY_NHWC);
    layer->dst = in_layout(call, &plan->dst, ASSAY_NHWC);
    if (op->out_channels > op->groups) {
        layer->shape.channels = op->out_channels;
        layer->src = assay_tensor_in(ASSAY_NHWC, layer->type, layer->shape);
        layer->src.zero_point = plan->src.zero_point;
        layer->src.data = assay_scratch(call, assay_bytes(&layer->src));
    }
    const size_t pixel_bytes = assay_row_bytes(&layer->src);
    plan->padding = memset(assay_keep(call, pixel_bytes), plan->src.zero_point, pixel_bytes);
    plan->span = depthwise_span(op);
    plan->tables = assay_scratch(call, (size_t)call->threads * table_size(plan) * sizeof(void *));
    plan->method = is_quantised(layer->type) ? PER_ISA(depthwise_bytes_prepare)(call, op)
                                             : PER_ISA(depthwise_reals_prepare)(call, op);
}

void PER_ISA(depthwise_prepare)(AssayCall *call, const ConvolutionLayer *op) {
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    *plan = (Plan){*op, op->layer.src, op->layer.dst};
    if (op->layer.layout == ASSAY_NCHW && !is_quantised(op->layer.type))
        plan->planes = PER_ISA(depthwise_planes_prepare)(call, &plan->op);
    else
        prepare_rows(call, plan);
}

void PER_ISA(depthwise_run)(const AssayCall *call) {
    const Plan *plan = call->state;
    const WeightedLayer *layer = &plan->op.layer;
    if (plan->planes) {
        PER_ISA(depthwise_planes_run)(call, plan->planes);
        return;
    }
    carry_over(call, &plan->pixels, &plan->src);
    if (plan->op.out_channels > plan->op.groups)
        assay_parallel(call, assay_rows(layer->src.shape), repeat_channels);
    assay_parallel(call, assay_planes(layer->dst.shape), sum_rows);
    carry_over(call, &plan->dst, &layer->dst);
}
