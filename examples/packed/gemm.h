#ifndef GEMM_H
#define GEMM_H

#include <stddef.h>

enum { TILE_ROWS = 4, TILE_COLUMNS = 8 };

struct limits {
    float low, high;
};

size_t packed_size(int n, int k);

// Lays b out in panels of TILE_COLUMNS columns, and pads the last with zeros.
void pack_b(int n, int k, const float *b, ptrdiff_t b_stride, float *packed);

// Up to TILE_ROWS rows of a * b, clamped to the limits.
void gemm_4x8(int rows, int n, int k, const float *a, ptrdiff_t a_stride, const float *packed,
              float *dst, ptrdiff_t dst_stride, const struct limits *limits);

#endif
