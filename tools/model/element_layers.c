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
    const bool is_usual = a == 1 && b == 1 && !text_equal(function, "LU_BOUNDED_RELU");
    const char *constants = is_usual ? "" : graph_text(builder->graph, ":A=%.9g:B=%.9g", a, b);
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
    expect_real_constant(builder, given);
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

static const char *broadcast_param(Builder *builder, const char *name, Dims dims, Dims result) {
    char letters[MAX_RANK + 1] = "";
    for (int i = dims.rank - 1, count = 0; i >= 0; i--)
        if (dims.sizes[i] != result.sizes[i])
            letters[count++] = "NCHW"[i];
    return *letters ? graph_text(builder->graph, ":%s=%s", name, letters) : "";
}

static Blob *add_pairwise(Builder *builder, const char *op, const char *params, Blob *a, Blob *b,
                          double power) {
    Dims dims = a->dims;
    bool fits = a->dims.rank == b->dims.rank;
    for (int i = 0; i < dims.rank && fits; i++) {
        if (dims.sizes[i] == 1)
            dims.sizes[i] = b->dims.sizes[i];
        fits = b->dims.sizes[i] == 1 || b->dims.sizes[i] == dims.sizes[i];
    }
    char text[2][DIMS_TEXT_SIZE];
    if (!fits)
        builder_refuse(builder, "it cannot combine %s with %s", dims_format(a->dims, text[0]),
                       dims_format(b->dims, text[1]));
    const AssayLayout layout = a->layout == b->layout ? a->layout : builder->graph->layout;
    a = move_to_layout(builder, a, layout);
    b = move_to_layout(builder, b, layout);
    Blob *dst = builder_blob(builder, dims, layout, power);
    Layer *layer = builder_layer(builder, op, "%s%s%s%s", builder_form(builder, dst), params,
                                 broadcast_param(builder, "BroadcastA", a->dims, dims),
                                 broadcast_param(builder, "BroadcastB", b->dims, dims));
    layer->takes_activation = text_equal(op, "ArithmeticAddition");
    layer_reads(layer, "a", a);
    layer_reads(layer, "b", b);
    return layer_writes(layer, "dst", dst);
}

Blob *add_sum(Builder *builder, Blob *a, Blob *b) {
    return add_pairwise(builder, "ArithmeticAddition", "", a, b, a->power + b->power);
}

Blob *add_product(Builder *builder, Blob *a, Blob *b) {
    return add_pairwise(builder, "ElementwiseLayer", ":Operation=PRODUCT", a, b,
                        a->power * b->power);
}

Blob *add_maximum(Builder *builder, Blob *a, Blob *b) {
    return add_pairwise(builder, "ElementwiseLayer", ":Operation=MAXIMUM", a, b,
                        fmax(a->power, b->power));
}
