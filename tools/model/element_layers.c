// The layers whose output has the shape of their input.
#include "tools/model/layers.h"
#include "tools/model/moves.h"

#include <inttypes.h>
#include <math.h>

static Blob *same_shape(Builder *builder, Layer *layer, Blob *src, double power) {
    layer_reads(layer, "src", src);
    return layer_writes(layer, "dst", builder_blob(builder, src->dims, src->layout, power));
}

Blob *add_activation(Builder *builder, Blob *src, const char *function, double a, double b) {
    const char *constants =
        a == 1 && b == 1 ? "" : graph_text(builder->graph, ":A=%.9g:B=%.9g", a, b);
    Layer *layer = builder_layer(builder, "ActivationLayer", "%s:Function=%s%s",
                                 builder_form(builder, src), function, constants);
    // The range is that of a fused activation's A and B.
    if (find_word("RELU BOUNDED_RELU LU_BOUNDED_RELU LEAKY_RELU", function) >= 0 && a >= 0 &&
        a <= 1e4 && b <= a && b >= -1e4)
        layer->as_activation = graph_text(builder->graph, "Activation=%s%s", function, constants);
    const bool squashes = find_word("LOGISTIC TANH", function) >= 0;
    const double power = text_equal(function, "LINEAR") ? a * a * src->power + b * b
                         : squashes                     ? 0.3
                                                        : src->power / 2;
    return same_shape(builder, layer, src, power > 0 ? power : 1);
}

// A constant with an element for each channel, from that, from one element, or from none.
static Blob *for_channels(Builder *builder, Blob *given, int channels, double otherwise) {
    const Dims dims = {1, {channels}};
    if (!given)
        return builder_filled(builder, dims, otherwise);
    if (!given->constant || blob_is_whole(given))
        builder_refuse(builder, "its weights must be constant, and real numbers");
    const Constant *constant = given->constant;
    if (dims_count(given->dims) == 1)
        return builder_filled(builder, dims,
                              constant->reals ? (double)constant->reals[0] : constant->centre);
    if (dims_count(given->dims) != channels)
        builder_refuse(builder, "it has %" PRId64 " weights for %d channels",
                       dims_count(given->dims), channels);
    return move_reshape(builder, given, dims);
}

Blob *add_normalisation(Builder *builder, Blob *src, Normalisation normalisation) {
    const int channels = blob_shape(src).channels;
    Blob *mean = for_channels(builder, normalisation.mean, channels, 0);
    Blob *variance = for_channels(builder, normalisation.variance, channels, 1);
    Blob *gain = for_channels(builder, normalisation.gain, channels, 1);
    Blob *shift = for_channels(builder, normalisation.shift, channels, 0);
    Layer *layer = builder_layer(builder, "BatchNormalizationLayer", "%s:Epsilon=%.9g",
                                 builder_form(builder, src), normalisation.epsilon);
    layer->takes_activation = true;
    layer->epsilon = normalisation.epsilon;
    layer_reads(layer, "mean", mean);
    layer_reads(layer, "var", variance);
    layer_reads(layer, "gamma", gain);
    layer_reads(layer, "beta", shift);
    return same_shape(builder, layer, src, normalisation.variance ? 1 : src->power);
}

Blob *add_response_normalisation(Builder *builder, Blob *src, bool across_channels, int size,
                                 double alpha, double beta, double kappa) {
    image_shape(builder, src);
    src = move_to_layout(builder, src, builder->graph->layout);
    Layer *layer = builder_layer(
        builder, "NormalizationLayer", "%s:Norm=%s:Size=%d:Alpha=%.7g:Beta=%.7g:Kappa=%.7g",
        builder_form(builder, src), across_channels ? "CROSS_MAP" : "IN_MAP_2D", size, alpha, beta,
        kappa);
    return same_shape(builder, layer, src, src->power / pow(kappa + alpha * src->power, 2 * beta));
}

Blob *add_softmax(Builder *builder, Blob *src, int axis) {
    static const int STORED_PLACE[][MAX_RANK] = {{3, 2, 1, 0}, {3, 0, 2, 1}};
    const AssayShape shape = blob_tensor(src).shape;
    const int sizes[] = {shape.width, shape.height, shape.channels, shape.batches};
    const int place = STORED_PLACE[src->layout == ASSAY_NHWC][axis];
    int inner = 1;
    for (int i = 0; i < place; i++)
        inner *= sizes[i];
    const int outer = (int)dims_count(src->dims) / inner / sizes[place];
    Layer *layer = inner == 1
                       ? builder_layer(builder, "SoftmaxLayer", "Shape=%dx%d", sizes[place], outer)
                       : builder_layer(builder, "SoftmaxLayer", "Shape=%dx%dx%d:Axis=1", inner,
                                       sizes[place], outer);
    return same_shape(builder, layer, src, 1 / ((double)sizes[place] * sizes[place]));
}

static noreturn void refuse_shapes(const Builder *builder, const Blob *a, const Blob *b) {
    char text[2][DIMS_TEXT_SIZE];
    builder_refuse(builder, "it cannot combine %s with %s", dims_format(a->dims, text[0]),
                   dims_format(b->dims, text[1]));
}

static const char *broadcast_param(Builder *builder, const char *name, Dims dims, Dims result) {
    char letters[MAX_RANK + 1] = "";
    for (int i = dims.rank - 1, count = 0; i >= 0; i--)
        if (dims.sizes[i] != result.sizes[i])
            letters[count++] = "NCHW"[i];
    return *letters ? graph_text(builder->graph, ":%s=%s", name, letters) : "";
}

Blob *add_sum(Builder *builder, Blob *a, Blob *b) {
    Dims dims = a->dims;
    if (a->dims.rank != b->dims.rank)
        refuse_shapes(builder, a, b);
    for (int i = 0; i < dims.rank; i++) {
        if (dims.sizes[i] == 1)
            dims.sizes[i] = b->dims.sizes[i];
        if (b->dims.sizes[i] != 1 && b->dims.sizes[i] != dims.sizes[i])
            refuse_shapes(builder, a, b);
    }
    const AssayLayout layout = a->layout == b->layout ? a->layout : builder->graph->layout;
    a = move_to_layout(builder, a, layout);
    b = move_to_layout(builder, b, layout);
    Blob *dst = builder_blob(builder, dims, layout, a->power + b->power);
    Layer *layer =
        builder_layer(builder, "ArithmeticAddition", "%s%s%s", builder_form(builder, dst),
                      broadcast_param(builder, "BroadcastA", a->dims, dims),
                      broadcast_param(builder, "BroadcastB", b->dims, dims));
    layer->takes_activation = true;
    layer_reads(layer, "a", a);
    layer_reads(layer, "b", b);
    return layer_writes(layer, "dst", dst);
}

// No operator multiplies element by element, so each of b's elements is a matrix of its own.
Blob *add_product(Builder *builder, Blob *a, Blob *b) {
    int shared = 0;
    while (shared < a->dims.rank && a->dims.sizes[shared] == b->dims.sizes[shared])
        shared++;
    if (a->dims.rank != b->dims.rank || dims_product(b->dims, shared, MAX_RANK) != 1)
        refuse_shapes(builder, a, b);
    const AssayLayout layout = shared == a->dims.rank ? a->layout : ASSAY_NCHW;
    a = move_to_layout(builder, a, layout);
    b = move_to_layout(builder, b, layout);
    Layer *layer = builder_layer(builder, "GEMM", "M=1:N=%" PRId64 ":K=1:Batches=%" PRId64,
                                 dims_product(a->dims, shared, MAX_RANK), dims_count(b->dims));
    layer_reads(layer, "a", b);
    layer_reads(layer, "b", a);
    return layer_writes(layer, "dst", builder_blob(builder, a->dims, layout, a->power * b->power));
}

// The two become the rows of one image, which is then pooled.
Blob *add_maximum(Builder *builder, Blob *a, Blob *b) {
    if (!dims_equal(a->dims, b->dims))
        refuse_shapes(builder, a, b);
    const Dims row = {4, {1, 1, 1, dims_count(a->dims)}};
    Blob *rows[] = {move_view(builder, a, row, ASSAY_NCHW),
                    move_view(builder, move_to_layout(builder, b, a->layout), row, ASSAY_NCHW)};
    Blob *both = move_concatenate(builder, rows, 2, 2);
    Layer *layer = builder_layer(builder, "PoolingLayer", "%s:Pool=MAX:Kernel=1x2",
                                 builder_form(builder, both));
    layer_reads(layer, "src", both);
    return layer_writes(layer, "dst", builder_blob(builder, a->dims, a->layout, both->power));
}
