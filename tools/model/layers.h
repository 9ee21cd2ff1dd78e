// The layers that compute. Each function adds those that it needs, and returns the result.
#ifndef ASSAY_MODEL_LAYERS_H
#define ASSAY_MODEL_LAYERS_H

#include "reference/window.h"
#include "tools/model/builder.h"

typedef struct {
    Window window;
    int groups;
    Blob *weights, *bias; // in Caffe's and ONNX's order; there may be no bias
    AssayPair output_pad; // of a deconvolution
} Filter;

typedef struct {
    Window window;
    bool is_average, rounds_up, excludes_padding, is_global;
} Pooling;

// (x - mean) / sqrt(variance + epsilon) * gain + shift for each channel. Any may be left out.
typedef struct {
    Blob *mean, *variance, *gain, *shift;
    double epsilon;
} Normalisation;

// Refuses a blob that does not have four dimensions.
AssayShape image_shape(const Builder *builder, const Blob *blob);

// Refuses weights that are computed, or are whole numbers.
void expect_real_constant(const Builder *builder, const Blob *weights);

// Weights that give outputs a mean square near 1, where each sums `terms` of the input's values.
Constant seeded_weights(const Blob *src, double terms);

// How many products each output of a filter sums, on average.
double filter_terms(const Window *window, int channels_in_group, bool is_transposed);

Blob *add_convolution(Builder *builder, Blob *src, const Filter *filter);
Blob *add_deconvolution(Builder *builder, Blob *src, const Filter *filter);

// Flattens all but the first dimension. `weights` has a row for each output.
Blob *add_inner_product(Builder *builder, Blob *src, Blob *weights, Blob *bias);

Blob *add_pooling(Builder *builder, Blob *src, const Pooling *pooling);
Blob *add_padding(Builder *builder, Blob *src, AssayPad pad);

// `function` is one of ActivationLayer's.
Blob *add_activation(Builder *builder, Blob *src, const char *function, double a, double b);
Blob *add_normalisation(Builder *builder, Blob *src, Normalisation normalisation);
Blob *add_response_normalisation(Builder *builder, Blob *src, bool across_channels, int size,
                                 double alpha, double beta, double kappa);
Blob *add_softmax(Builder *builder, Blob *src, int axis);

// These take blobs of one rank. A size of 1 is broadcast.
Blob *add_sum(Builder *builder, Blob *a, Blob *b);
Blob *add_product(Builder *builder, Blob *a, Blob *b);
Blob *add_maximum(Builder *builder, Blob *a, Blob *b);

#endif
