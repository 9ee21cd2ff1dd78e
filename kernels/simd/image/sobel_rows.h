// Sobel's gradients a row at a time, for a detector that uses them while they are in the cache.
// Each thread needs a SobelRows of its own.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_SOBEL_ROWS_H
#define ASSAY_KERNELS_SIMD_IMAGE_SOBEL_ROWS_H

#include "kernels/simd/image/filter.h"

// Of Sobel's output type, and with meaningless values up to the next multiple of U8_LANES.
typedef struct {
    void *dx, *dy;
} GradientRow;

typedef struct {
    const AssayTensor *src; // of one plane
    Border border;
    int size;
    int depth; // rows that are kept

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
    return __builtin_convertvector(s32_load((const int32_t *)row + x), vf32);
}

FilterFunction *PER_ISA(sobel_filter)(int size);

// Gives memory to `rows`, whose first four fields are set.
void PER_ISA(sobel_rows_prepare)(AssayCall *call, SobelRows *rows);

// Forgets all rows. None above `y` may then be asked for.
void PER_ISA(sobel_rows_start)(SobelRows *rows, int y);

// A row of the image, less than `depth` above the lowest yet asked for.
GradientRow PER_ISA(sobel_rows_get)(SobelRows *rows, int y);

#endif
