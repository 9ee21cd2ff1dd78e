// LocallyConnectedLayer: a ConvolutionLayer of one group, with its own weights and bias at each
// position of the output. Positions are numbered row by row.
//
// `weights` is Kernel.width x Kernel.height x C x (outputs * positions) in either layout, with the
// outputs of one position together. `bias` has a row of outputs for each position.
#ifndef ASSAY_REFERENCE_LOCALLY_CONNECTED_LAYER_H
#define ASSAY_REFERENCE_LOCALLY_CONNECTED_LAYER_H

#include "reference/convolution_layer.h"

typedef ConvolutionLayer LocallyConnectedLayer;

double locally_connected_layer_element(const void *args, int tensor, AssayPoint at);
double locally_connected_layer_bound(const void *args, const AssayElement *element);

#endif
