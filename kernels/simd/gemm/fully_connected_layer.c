// With one batch of F32 or F16, each weight is used once, so reading the weights limits the speed.
// That case has its own kernel, which packs them in their own type, in strips of outputs. Every
// other case runs as a convolution.
#include "kernels/common/convolution_views.h"
#include "kernels/simd/convolution/convolution_plan.h"
#include "kernels/simd/gemm/lowp_product.h"
#include "kernels/simd/ramp.h"

enum { STRIP_VECTORS = 4, STRIP_OUTPUTS = STRIP_VECTORS * F32_LANES };

// Successive inputs go to separate accumulators, to hide the latency of the multiply-add.
// A layer with few outputs has a narrower strip, and so more of them for each output.
enum { SUMS = 8 };

typedef struct {
    const char *strips; // for each input in the order of memory, a strip's weights
    const float *bias;
    float *inputs; // in the same order, padded with zeros to a multiple of SUMS
    int depth, vectors;
} Strips;

SPECIALISED void sum_strip(AssayType type, int vectors, const WeightedLayer *layer,
                           const Strips *plan, int strip) {
    const int first = strip * STRIP_OUTPUTS;
    const char *weights = plan->strips + (ptrdiff_t)first * plan->depth * number_size(type);
    vf32 sums[SUMS] = {0};
    for (ptrdiff_t k = 0; k < plan->depth; k += SUMS / vectors) {
#pragma GCC unroll 8
        for (int i = 0; i < SUMS; i++)
            sums[i] = f32_fma(f32_splat(plan->inputs[k + i / vectors]),
                              reals_load(type, weights, (k * vectors + i) * F32_LANES, F32_LANES),
                              sums[i]);
    }
#pragma GCC unroll 8
    for (int i = vectors; i < SUMS; i++)
        sums[i % vectors] += sums[i];
    const VectorRamp ramp = vector_ramp(layer->activation);
    _Alignas(VECTOR_BYTES) char results[STRIP_OUTPUTS * sizeof(float)] = {0};
#pragma GCC unroll 4
    for (int i = 0; i < vectors; i++) {
        const vf32 sum = sums[i] + f32_load(plan->bias + first + i * F32_LANES);
        reals_store(type, results, i * F32_LANES, F32_LANES, f32_ramp(&ramp, sum));
    }
    const ptrdiff_t size = number_size(type);
    const ptrdiff_t pitch = assay_logical_steps(&layer->dst).z * size;
    char *dst = (char *)layer->dst.data + first * pitch;
    for (int i = 0; i < assay_min(layer->weights.shape.height - first, STRIP_OUTPUTS); i++)
        memcpy(dst + i * pitch, results + i * size, (size_t)size);
}

SPECIALISED void sum_strip_as(AssayType type, const WeightedLayer *layer, const Strips *plan,
                              int strip) {
    if (plan->vectors == 1)
        sum_strip(type, 1, layer, plan, strip);
    else if (plan->vectors == 2)
        sum_strip(type, 2, layer, plan, strip);
    else
        sum_strip(type, STRIP_VECTORS, layer, plan, strip);
}

static void sum_strips(const AssayCall *call, AssayRange strips) {
    const FullyConnectedLayer *op = call->args;
    for (int strip = strips.first; strip < strips.end; strip++)
        if (op->layer.type == ASSAY_F16)
            sum_strip_as(ASSAY_F16, &op->layer, call->state, strip);
        else
            sum_strip_as(ASSAY_F32, &op->layer, call->state, strip);
}

static void run_strips(const AssayCall *call) {
    const FullyConnectedLayer *op = call->args;
    const Strips *plan = call->state;
    const AssayTensor *src = &op->layer.src;
    const int inputs = op->layer.weights.shape.width;
    const int length = assay_is_dense(src) ? inputs : src->shape.width;
    memset(plan->inputs + inputs, 0, (size_t)(plan->depth - inputs) * sizeof(float));
    for (int done = 0; done < inputs; done += length)
        widen_reals(plan->inputs + done, src->type, assay_row(src, done / length), length);
    assay_parallel(call, assay_ceil_div(op->out_channels, STRIP_OUTPUTS), sum_strips);
}

// The column of the weights for the input at `index` in the order of memory.
static int weights_column(const WeightedLayer *layer, int index) {
    AssayPoint stored = assay_row_start(layer->src.shape, index / layer->src.shape.width);
    stored.x = index % layer->src.shape.width;
    const AssayPoint at = assay_logical_point(&layer->src, stored);
    return at.x + layer->shape.width * (at.y + layer->shape.height * at.z);
}

SPECIALISED void pack_strip(size_t size, size_t width, char *to, const FullyConnectedLayer *op,
                            int first) {
    const AssayTensor *weights = &op->layer.weights;
    const int count = assay_min(op->out_channels - first, STRIP_OUTPUTS);
    const ptrdiff_t pitch = weights->stride * (ptrdiff_t)size;
    for (int k = 0; k < weights->shape.width; k++, to += width * size) {
        const char *from =
            assay_address(weights, (AssayPoint){weights_column(&op->layer, k), first});
        for (int i = 0; i < count; i++)
            memcpy(to + (size_t)i * size, from + i * pitch, size);
    }
}

static void prepare_strips(AssayCall *call) {
    const FullyConnectedLayer *op = call->args;
    assert(op->layer.shape.batches == 1 && !is_quantised(op->layer.type));
    const ConvolutionLayer convolution = fully_connected_as_convolution(op);
    const Correlation job = layer_correlation(&convolution);
    const int depth = assay_round_up(op->layer.weights.shape.width, SUMS);
    const int vectors = strip_vectors(op->out_channels, STRIP_VECTORS);
    const int width = vectors * F32_LANES;
    const size_t output_bytes = (size_t)depth * (size_t)number_size(op->layer.type);
    char *strips = assay_keep(call, (size_t)assay_round_up(op->out_channels, width) * output_bytes);
    for (int first = 0; first < op->out_channels; first += STRIP_OUTPUTS)
        if (op->layer.type == ASSAY_F16)
            pack_strip(2, (size_t)width, strips + (size_t)first * output_bytes, op, first);
        else
            pack_strip(4, (size_t)width, strips + (size_t)first * output_bytes, op, first);
    Strips *plan = call->state = assay_keep(call, sizeof *plan);
    *plan = (Strips){strips, keep_bias(call, &job, STRIP_OUTPUTS),
                     assay_scratch(call, (size_t)depth * sizeof(float)), depth, vectors};
}

static void prepare_batches(AssayCall *call) {
    const ConvolutionLayer convolution = fully_connected_as_convolution(call->args);
    const Correlation job = layer_correlation(&convolution);
    call->state = PER_ISA(convolution_prepare)(call, &job, PER_ISA(convolve_by_gemm), ASSAY_NHWC);
}

static void prepare_quantised(AssayCall *call) {
    const ConvolutionLayer convolution = fully_connected_as_convolution(call->args);
    PER_ISA(lowp_product_prepare)(call, &convolution, LOWP_FASTEST);
}

ASSAY_KERNELS({"FullyConnectedLayer", BACKEND, "default", prepare_strips, run_strips,
               .supports = REAL_LAYERS " and Shape.batches == 1",
               .tile = {STRIP_OUTPUTS, 1, F32_LANES}},
              {"FullyConnectedLayer", BACKEND, "default", prepare_batches, PER_ISA(convolution_run),
               .supports = REAL_LAYERS " and Shape.batches > 1",
               .tile = {TILE_COLUMNS, TILE_ROWS, F32_LANES}},
              {"FullyConnectedLayer", BACKEND, "default", prepare_quantised,
               PER_ISA(lowp_product_run), .supports = QUANTISED_LAYERS,
               .tile = {LOWP_COLUMNS, LOWP_ROWS, QUAD}})
