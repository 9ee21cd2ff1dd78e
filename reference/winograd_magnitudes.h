// Evaluates the formula of reference/winograd.h on absolute values. That gives the sum of the
// magnitudes of all the products that reach a result, which the error bound needs.
#ifndef ASSAY_REFERENCE_WINOGRAD_MAGNITUDES_H
#define ASSAY_REFERENCE_WINOGRAD_MAGNITUDES_H

#include "reference/convolution_args.h"
#include "reference/winograd.h"

// For the result at a logical point.
double winograd_magnitude(const ConvolutionLayer *op, const Winograd *form, AssayPoint at);

// Computes it for all results, as a dense F64 tensor of their logical shape. The caller frees its
// data.
AssayTensor winograd_magnitudes(const ConvolutionLayer *op, const Winograd *form,
                                const AssayResults *results);

#endif
