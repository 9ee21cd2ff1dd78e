// Sobel's gradients a row at a time, for a detector that uses them while they are in the cache.
// Each thread needs a SobelRows of its own.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_SOBEL_ROWS_H
#define ASSAY_KERNELS_SIMD_IMAGE_SOBEL_ROWS_H

#include "kernels/simd/image/filter.h"

// The elements have Sobel's output type. Each row is padded to a multiple of U8_LANES with
// meaningless values.
typedef struct {
    void *dx, *dy;
} GradientRow;

typedef struct {
    const AssayTensor *src; // of one plane
    Border border;
    int size;
    int depth; // how many rows of gradients are kept

    uint8_t *lines;
    char *gradients;
    int next;
} SobelRows;

static inline AssayType sobel_type(int size) {
    return size == 7 ? ASSAY_S32 : ASSAY_S16;
}

SPECIALISED vf32 gradients_load(AssayType type, const void *row, ptrdiff_t x) {
    if (type == ASSAY_S16)
        return f32_load_s16((const int16_t *)row + x);
    return f32_from_s32(s32_load((const int32_t *)row + x));
}

FilterFunction *PER_ISA(sobel_filter)(int size);

// Allocates the buffers. The caller has set `src`, `border`, `size` and `depth`.
void PER_ISA(sobel_rows_prepare)(AssayCall *call, SobelRows *rows);

// Starts again at row y. No row above it may then be requested.
void PER_ISA(sobel_rows_start)(SobelRows *rows, int y);

// Returns the gradients of row y, and computes them if need be. Only the last `depth` rows that
// were computed are still available.
GradientRow PER_ISA(sobel_rows_get)(SobelRows *rows, int y);

#endif
