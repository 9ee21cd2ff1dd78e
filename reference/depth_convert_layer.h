// DepthConvertLayer: src as a type of another size.
//
//   DataType  OutType
//   U8        U16, S16, S32
//   U16       U8, U32
//   S16       U8, S32
//   F16       F32
//   F32       F16
//
// A widened integer is shifted left by Shift, and always fits. A narrowed one is shifted right,
// which rounds down; then Policy either saturates it or keeps its low bits. F32 rounds to the
// nearest F16, ties to even, and overflows to infinity under either Policy. Reals take no Shift.
#ifndef ASSAY_REFERENCE_DEPTH_CONVERT_LAYER_H
#define ASSAY_REFERENCE_DEPTH_CONVERT_LAYER_H

#include <assay/tensor.h>

typedef enum { DEPTH_SATURATE, DEPTH_WRAP } DepthPolicy;

typedef struct {
    AssayShape shape;
    AssayType type, out_type;
    int shift;
    DepthPolicy policy;
    AssayTensor src, dst;
} DepthConvertLayer;

double depth_convert_layer_element(const void *args, int tensor, AssayPoint at);

#endif
