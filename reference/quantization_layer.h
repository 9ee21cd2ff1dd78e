// QuantizationLayer and DequantizationLayer, as ONNX's QuantizeLinear and DequantizeLinear:
//
//   quantised = saturate(round(real / Scale) + Offset), with halves to even
//   real = (quantised - Offset) * Scale
//
// The quotient and the product are F32, whatever the type of the reals.
#ifndef ASSAY_REFERENCE_QUANTIZATION_LAYER_H
#define ASSAY_REFERENCE_QUANTIZATION_LAYER_H

#include "reference/quantised.h"

typedef struct {
    AssayShape shape;
    Quantisation quantisation;
    AssayType type, out_type;
    AssayTensor src, dst;
} QuantizationLayer;

double quantization_layer_element(const void *args, int tensor, AssayPoint at);
double quantization_layer_bound(const void *args, const AssayElement *element);
double dequantization_layer_element(const void *args, int tensor, AssayPoint at);

#endif
