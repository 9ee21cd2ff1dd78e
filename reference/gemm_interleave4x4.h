// GEMMInterleave4x4: dst(4x + i, y) = src(x, 4y + i) in each plane. Rows past the last are 0.
#ifndef ASSAY_REFERENCE_GEMM_INTERLEAVE4X4_H
#define ASSAY_REFERENCE_GEMM_INTERLEAVE4X4_H

#include <assay/tensor.h>

enum { INTERLEAVED_ROWS = 4 };

typedef struct {
    AssayShape shape;
    AssayType type;
    AssayTensor src, dst;
} GemmInterleave4x4;

double gemm_interleave4x4_element(const void *args, int tensor, AssayPoint at);

#endif
