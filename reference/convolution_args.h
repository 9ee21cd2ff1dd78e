// The struct that all convolution layers share. convolution_layer.h gives its meaning.
#ifndef ASSAY_REFERENCE_CONVOLUTION_ARGS_H
#define ASSAY_REFERENCE_CONVOLUTION_ARGS_H

#include "reference/weighted_layer.h"
#include "reference/window.h"

typedef struct {
    WeightedLayer layer;
    Window window;
    int out_channels, groups;
    int multiplier; // of a depthwise layer, whose `define` sets the two above
} ConvolutionLayer;

static inline int first_input_channel(const ConvolutionLayer *op, int output) {
    return output / (op->out_channels / op->groups) * op->layer.weights.shape.channels;
}

static inline bool layer_has_pixel(const WeightedLayer *layer, AssayPoint at) {
    return at.x >= 0 && at.x < layer->shape.width && at.y >= 0 && at.y < layer->shape.height;
}

#endif
