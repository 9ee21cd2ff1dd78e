// The formula of reference/winograd.h with every number in it made positive. Multiplied out, that
// is the sum of the sizes of all products that reach a result.
#ifndef ASSAY_REFERENCE_WINOGRAD_MAGNITUDES_H
#define ASSAY_REFERENCE_WINOGRAD_MAGNITUDES_H

#include "reference/convolution_layer.h"
#include "reference/winograd.h"

// For the result at a logical point.
double winograd_magnitude(const ConvolutionLayer *op, const Winograd *form, AssayPoint at);

// For all results, as a dense F64 tensor of their logical shape. Its data is to be freed.
AssayTensor winograd_magnitudes(const ConvolutionLayer *op, const Winograd *form,
                                const AssayResults *results);

#endif
