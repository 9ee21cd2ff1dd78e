// The ONNX operators that compute.
#include "tools/model/layers.h"
#include "tools/model/moves.h"
#include "tools/model/onnx.h"

#include <float.h>
#include <math.h>

// Weights that the model lacks are seeded, at a scale that only their layer knows.
static Blob *rescale(const OnnxNode *node, Blob *weights, Constant seeded) {
    if (!weights->constant || weights->constant->spread == 0)
        return weights;
    Blob *blob = builder_constant(node->builder, weights->dims, seeded);
    blob->name = weights->name;
    return blob;
}

static Wholes spatial(const OnnxNode *node, const char *name, int count) {
    const Wholes list = onnx_wholes(node, name, 0);
    if (list.count != 0 && list.count != count)
        builder_refuse(node->builder, "its %s has %d values, and an image needs %d", name,
                       list.count, count);
    return list;
}

static AssayPair read_pair(const OnnxNode *node, const char *name, AssayPair otherwise) {
    const Wholes list = spatial(node, name, 2);
    return list.count
               ? (AssayPair){onnx_narrow(node, list.items[1]), onnx_narrow(node, list.items[0])}
               : otherwise;
}

// All the padding that gives a place for every `stride` pixels.
static int same_padding(const OnnxNode *node, int size, int kernel, int stride, int dilation) {
    const int64_t last = stride > 0 ? (size - 1) / stride * stride : 0;
    return assay_max(onnx_narrow(node, last + ((int64_t)kernel - 1) * dilation + 1 - size), 0);
}

static Window read_window(const OnnxNode *node, AssayPair kernel, bool takes_auto_pad) {
    const AssayShape input = image_shape(node->builder, onnx_reals(node, 0));
    Window window = {read_pair(node, "kernel_shape", kernel),
                     read_pair(node, "strides", (AssayPair){1, 1}),
                     read_pair(node, "dilations", (AssayPair){1, 1})};
    const Wholes pads = spatial(node, "pads", 4);
    if (pads.count)
        window.pad = (AssayPad){onnx_narrow(node, pads.items[1]), onnx_narrow(node, pads.items[3]),
                                onnx_narrow(node, pads.items[0]), onnx_narrow(node, pads.items[2])};
    const char *automatic = onnx_text(node, "auto_pad", "NOTSET");
    const int is_lower = find_word("SAME_UPPER SAME_LOWER", automatic);
    if (is_lower < 0 ? *automatic && find_word("NOTSET VALID", automatic) < 0 : !takes_auto_pad)
        builder_refuse(node->builder, "an auto_pad of %s is not supported here", automatic);
    if (is_lower < 0)
        return window;
    const int across = same_padding(node, input.width, window.kernel.width, window.stride.width,
                                    window.dilation.width);
    const int down = same_padding(node, input.height, window.kernel.height, window.stride.height,
                                  window.dilation.height);
    const int left = across / 2 + across % 2 * is_lower;
    const int top = down / 2 + down % 2 * is_lower;
    window.pad = (AssayPad){left, across - left, top, down - top};
    return window;
}

static Filter read_filter(const OnnxNode *node, bool is_transposed) {
    const Blob *src = onnx_reals(node, 0);
    const AssayShape kernel = image_shape(node->builder, onnx_reals(node, 1));
    Filter filter = {read_window(node, (AssayPair){kernel.width, kernel.height}, !is_transposed),
                     onnx_narrow(node, onnx_whole(node, "group", 1)),
                     .bias = onnx_optional(node, 2)};
    const int channels = blob_shape(src).channels / assay_max(filter.groups, 1);
    filter.weights =
        rescale(node, onnx_reals(node, 1),
                seeded_weights(src, filter_terms(&filter.window, channels, is_transposed)));
    return filter;
}

static void read_conv(OnnxNode *node) {
    const Filter filter = read_filter(node, false);
    node->outputs[0] = add_convolution(node->builder, onnx_reals(node, 0), &filter);
}

static void read_conv_transpose(OnnxNode *node) {
    Filter filter = read_filter(node, true);
    filter.output_pad = read_pair(node, "output_padding", (AssayPair){0});
    if (onnx_attribute(node, "output_shape"))
        builder_refuse(node->builder, "output_shape is not supported; give pads");
    node->outputs[0] = add_deconvolution(node->builder, onnx_reals(node, 0), &filter);
}

static void read_pool(OnnxNode *node) {
    const char *type = node->proto->type;
    Pooling pooling = {.is_average = strstr(type, "Average"), .is_global = strstr(type, "Global")};
    if (!pooling.is_global) {
        pooling.window = read_window(node, (AssayPair){0}, true);
        pooling.rounds_up = onnx_whole(node, "ceil_mode", 0);
        pooling.excludes_padding = pooling.is_average && !onnx_whole(node, "count_include_pad", 0);
        onnx_attribute(node, "storage_order"); // of the indices, which are not supported
        if (pooling.window.dilation.width != 1 || pooling.window.dilation.height != 1)
            builder_refuse(node->builder, "pooling with dilations is not supported");
    }
    node->outputs[0] = add_pooling(node->builder, onnx_reals(node, 0), &pooling);
    if (pooling.is_average && pooling.rounds_up && !pooling.excludes_padding)
        warn_user("%s: what a window overhangs beyond the padding is not counted, as in Caffe and "
                  "PyTorch; some runtimes count it",
                  node->builder->origin);
}

static void read_reduce(OnnxNode *node) {
    Builder *builder = node->builder;
    const Wholes axes = onnx_wholes(node, "axes", 1);
    unsigned reduced = 0;
    for (int i = 0; i < axes.count; i++)
        reduced |= 1U << builder_axis(builder, axes.items[i], MAX_RANK, MAX_RANK);
    onnx_attribute(node, "noop_with_empty_axes");
    if (reduced != (1U << 2 | 1U << 3))
        builder_refuse(builder, "%s is supported only over axes 2 and 3", node->proto->type);
    const Pooling pooling = {.is_average = strstr(node->proto->type, "Mean"), .is_global = true};
    Blob *dst = add_pooling(builder, onnx_reals(node, 0), &pooling);
    node->outputs[0] = onnx_whole(node, "keepdims", 1) ? dst : move_to_matrix(builder, dst, 1);
}

static void read_pad(OnnxNode *node) {
    const Wholes pads = onnx_wholes(node, "pads", 1);
    const int64_t *sizes = pads.items;
    if (!text_equal(onnx_text(node, "mode", "constant"), "constant") ||
        onnx_real(node, "value", 2, 0) != 0 || onnx_optional(node, 3) ||
        pads.count != 2 * MAX_RANK || sizes[0] || sizes[1] || sizes[4] || sizes[5])
        builder_refuse(node->builder, "Pad is supported only with zeros, round an image's planes");
    const AssayPad pad = {onnx_narrow(node, sizes[3]), onnx_narrow(node, sizes[7]),
                          onnx_narrow(node, sizes[2]), onnx_narrow(node, sizes[6])};
    Blob *src = onnx_reals(node, 0);
    const bool adds_some = pad.left || pad.right || pad.top || pad.bottom;
    node->outputs[0] = adds_some ? add_padding(node->builder, src, pad) : src;
}

static Blob *scaled(const OnnxNode *node, Blob *src, double factor) {
    return factor == 1 ? src : add_activation(node->builder, src, "LINEAR", factor, 0);
}

// Gives the blob `rank` dimensions, with its own from `first` on.
static Blob *widen(const OnnxNode *node, Blob *blob, int rank, int first) {
    Dims dims = {rank, {1, 1, 1, 1}};
    if (first < 0 || first + blob->dims.rank > rank)
        builder_refuse(node->builder, "the dimensions of its inputs do not line up");
    for (int i = 0; i < blob->dims.rank; i++)
        dims.sizes[first + i] = blob->dims.sizes[i];
    return move_reshape(node->builder, blob, dims);
}

static Blob *multiply_by_weights(const OnnxNode *node, Blob *rows, bool is_transposed, Blob *bias) {
    Blob *weights = onnx_reals(node, 1);
    if (weights->dims.rank != 2 || !weights->constant)
        builder_refuse(
            node->builder,
            "its second input must be a constant matrix; --weights can make an input one");
    weights =
        rescale(node, weights, seeded_weights(rows, (double)dims_product(rows->dims, 1, MAX_RANK)));
    return add_inner_product(node->builder, rows,
                             is_transposed ? weights : move_transpose(node->builder, weights),
                             bias);
}

static void read_gemm(OnnxNode *node) {
    Builder *builder = node->builder;
    const double alpha = onnx_real(node, "alpha", 0, 1);
    const double beta = onnx_real(node, "beta", 0, 1);
    const bool is_transposed = onnx_whole(node, "transB", 0);
    onnx_attribute(node, "broadcast");
    Blob *a = onnx_reals(node, 0);
    if (onnx_whole(node, "transA", 0))
        a = move_transpose(builder, widen(node, a, 2, 0));
    Blob *c = onnx_optional(node, 2) && beta != 0 ? onnx_reals(node, 2) : NULL;
    c = c ? widen(node, c, 2, 2 - c->dims.rank) : NULL;
    const Dims row = {2, {1, onnx_reals(node, 1)->dims.sizes[!is_transposed]}};
    if (c && c->constant && alpha == 1 && beta == 1 && dims_equal(c->dims, row)) {
        Blob *bias = move_reshape(builder, c, (Dims){1, {UNKNOWN_SIZE}});
        node->outputs[0] = multiply_by_weights(node, a, is_transposed, bias);
        return;
    }
    Blob *product = scaled(node, multiply_by_weights(node, a, is_transposed, NULL), alpha);
    node->outputs[0] = c ? add_sum(builder, product, scaled(node, c, beta)) : product;
}

static void read_mat_mul(OnnxNode *node) {
    Blob *a = onnx_reals(node, 0);
    Dims dims = a->dims;
    const int last = builder_axis(node->builder, -1, dims.rank, dims.rank);
    Blob *product = multiply_by_weights(node, move_to_matrix(node->builder, a, last), false, NULL);
    dims.sizes[last] = UNKNOWN_SIZE;
    node->outputs[0] = move_reshape(node->builder, product, dims);
}

static Blob *reciprocal(const OnnxNode *node, const Blob *divisor) {
    Builder *builder = node->builder;
    if (!divisor->constant)
        builder_refuse(builder, "Div is supported only by a constant");
    if (!divisor->constant->reals)
        return builder_filled(builder, divisor->dims, 1 / divisor->constant->centre);
    float *values = graph_own(builder->graph, blob_values(divisor, 0));
    for (int64_t i = 0; i < dims_count(divisor->dims); i++)
        values[i] = 1 / values[i];
    return builder_constant(builder, divisor->dims, (Constant){values});
}

static Blob *combine(const OnnxNode *node, Blob *a, Blob *b) {
    Builder *builder = node->builder;
    const char *type = node->proto->type;
    const bool subtracts = text_equal(type, "Sub");
    const bool multiplies = find_word("Mul Div", type) >= 0;
    if (text_equal(type, "Max"))
        return add_maximum(builder, a, b);
    b = text_equal(type, "Div") ? reciprocal(node, b) : b;
    if (!subtracts && (a->constant || dims_count(a->dims) < dims_count(b->dims))) {
        Blob *larger = b;
        b = a;
        a = larger;
    }
    const int64_t count = dims_count(b->dims);
    const bool is_by_channel = count == blob_shape(b).channels && count == blob_shape(a).channels;
    if (b->constant && (count == 1 || is_by_channel))
        return add_normalisation(builder, a,
                                 subtracts    ? (Normalisation){.mean = b}
                                 : multiplies ? (Normalisation){.gain = b}
                                              : (Normalisation){.shift = b});
    return multiplies ? add_product(builder, a, b)
                      : add_sum(builder, a, scaled(node, b, subtracts ? -1 : 1));
}

static void read_arithmetic(OnnxNode *node) {
    // Before operator set 7, `axis` said where the second input's dimensions start.
    const int64_t axis = onnx_whole(node, "axis", -1);
    onnx_attribute(node, "broadcast");
    if (blob_is_whole(onnx_input(node, 0))) {
        onnx_whole_arithmetic(node);
        return;
    }
    Blob *a = onnx_reals(node, 0);
    for (int i = 1; i < node->input_count; i++) {
        Blob *b = onnx_reals(node, i);
        const int rank = assay_max(a->dims.rank, b->dims.rank);
        a = widen(node, a, rank, rank - a->dims.rank);
        b = widen(node, b, rank, axis >= 0 && axis < rank ? (int)axis : rank - b->dims.rank);
        a = combine(node, a, b);
    }
    node->outputs[0] = a;
}

static void read_batch_normalization(OnnxNode *node) {
    Blob *src = onnx_reals(node, 0);
    onnx_attribute(node, "momentum");
    onnx_attribute(node, "is_test");
    if (onnx_whole(node, "training_mode", 0) || !onnx_whole(node, "spatial", 1))
        builder_refuse(node->builder, "only inference, with statistics by channel, is supported");
    const Normalisation normalisation = {
        onnx_reals(node, 3),
        rescale(node, onnx_reals(node, 4),
                (Constant){.centre = src->power, .spread = src->power / 5}),
        rescale(node, onnx_reals(node, 1), (Constant){.centre = 1, .spread = 0.2}),
        onnx_reals(node, 2), onnx_real(node, "epsilon", 0, 1e-5)};
    node->outputs[0] = add_normalisation(node->builder, src, normalisation);
}

static void read_lrn(OnnxNode *node) {
    node->outputs[0] = add_response_normalisation(
        node->builder, onnx_reals(node, 0), true, onnx_narrow(node, onnx_whole(node, "size", 0)),
        onnx_real(node, "alpha", 0, 1e-4), onnx_real(node, "beta", 0, 0.75),
        onnx_real(node, "bias", 0, 1));
}

static void read_softmax(OnnxNode *node) {
    Builder *builder = node->builder;
    Blob *src = onnx_reals(node, 0);
    // Before operator set 13 it spanned all the dimensions from the axis on.
    const bool spans = node->version < 13;
    const int rank = src->dims.rank;
    const int axis = builder_axis(builder, onnx_whole(node, "axis", spans ? 1 : -1), rank, rank);
    Blob *dst = spans ? add_softmax(builder, move_to_matrix(builder, src, axis), 1)
                      : add_softmax(builder, src, axis);
    node->outputs[0] = move_reshape(builder, dst, src->dims);
}

static void read_activation(OnnxNode *node) {
    static const struct {
        const char *type, *function;
        double alpha; // its default, or 0 if it has none
    } FUNCTIONS[] = {
        {"Abs", "ABS"},   {"Elu", "ELU", 1},       {"HardSwish", "HARD_SWISH"},
        {"Relu", "RELU"}, {"Sigmoid", "LOGISTIC"}, {"LeakyRelu", "LEAKY_RELU", 0.01},
        {"Sqrt", "SQRT"}, {"Tanh", "TANH"},        {"Softplus", "SOFT_RELU"},
    };
    int i = 0;
    while (!text_equal(FUNCTIONS[i].type, node->proto->type))
        i++;
    const double usual = FUNCTIONS[i].alpha;
    node->outputs[0] = add_activation(node->builder, onnx_reals(node, 0), FUNCTIONS[i].function,
                                      usual ? onnx_real(node, "alpha", 0, usual) : 1, !usual);
}

static void read_clip(OnnxNode *node) {
    const double most = (double)FLT_MAX;
    const double low = fmax(onnx_real(node, "min", 1, -most), -most);
    const double high = fmin(onnx_real(node, "max", 2, most), most);
    Blob *src = onnx_reals(node, 0);
    node->outputs[0] =
        low == 0 && high == most
            ? add_activation(node->builder, src, "RELU", 1, 1)
            : add_activation(node->builder, src, low == 0 ? "BOUNDED_RELU" : "LU_BOUNDED_RELU",
                             high, low);
}

static void read_hard_sigmoid(OnnxNode *node) {
    Blob *line = add_activation(node->builder, onnx_reals(node, 0), "LINEAR",
                                onnx_real(node, "alpha", 0, 0.2), onnx_real(node, "beta", 0, 0.5));
    node->outputs[0] = add_activation(node->builder, line, "BOUNDED_RELU", 1, 0);
}

const OnnxType ONNX_LAYERS[] = {
    {"Abs", read_activation},
    {"Add", read_arithmetic},
    {"AveragePool", read_pool},
    {"BatchNormalization", read_batch_normalization, true},
    {"Clip", read_clip},
    {"Conv", read_conv, true},
    {"ConvTranspose", read_conv_transpose, true},
    {"Div", read_arithmetic},
    {"Elu", read_activation},
    {"Gemm", read_gemm, true},
    {"GlobalAveragePool", read_pool},
    {"GlobalMaxPool", read_pool},
    {"HardSigmoid", read_hard_sigmoid},
    {"HardSwish", read_activation},
    {"LeakyRelu", read_activation},
    {"LRN", read_lrn},
    {"MatMul", read_mat_mul},
    {"Max", read_arithmetic},
    {"MaxPool", read_pool},
    {"Mul", read_arithmetic},
    {"Pad", read_pad},
    {"ReduceMax", read_reduce},
    {"ReduceMean", read_reduce},
    {"Relu", read_activation},
    {"Sigmoid", read_activation},
    {"Softmax", read_softmax},
    {"Softplus", read_activation},
    {"Sqrt", read_activation},
    {"Sub", read_arithmetic},
    {"Sum", read_arithmetic},
    {"Tanh", read_activation},
    {0},
};
