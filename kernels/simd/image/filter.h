// The driver of neighbourhood filters on U8 images. It deals with borders, tails, planes and
// threads, so that a filter is only its arithmetic on whole vectors:
//
//     static void dilate_vertically(const FilterRow *row) {
//         for (int x = 0; x < row->count; x += U8_LANES) {
//             const vu8 outer = u8_max(u8_load(row->src[0] + x), u8_load(row->src[2] + x));
//             u8_store((uint8_t *)row->dst[0] + x, u8_max(outer, u8_load(row->src[1] + x)));
//         }
//     }
#ifndef ASSAY_KERNELS_SIMD_IMAGE_FILTER_H
#define ASSAY_KERNELS_SIMD_IMAGE_FILTER_H

#include "kernels/simd/integer.h"
#include "reference/neighbourhood.h"

enum {
    FILTER_MAX_SIZE = 9,
    FILTER_MAX_OUTPUTS = 2,
    FILTER_STRIP = 2048, // wider images are cut into strips, whose rows stay in the L1 cache
};

// A stretch of one row of the outputs, and the pixels that it depends on.
typedef struct {
    const void *args; // those of the Filter
    int count;        // a multiple of U8_LANES, and at most FILTER_STRIP

    // The mask's rows from the top, with src[j][x] in the column of dst[k][x]. Each can be read
    // from x = -U8_LANES up to count + U8_LANES, and holds the image or its border as far as the
    // mask reaches.
    const uint8_t *src[FILTER_MAX_SIZE];
    void *dst[FILTER_MAX_OUTPUTS];
} FilterRow;

typedef struct {
    const AssayTensor *src;
    const AssayTensor *dst[FILTER_MAX_OUTPUTS]; // of src's shape and any type; the rest are NULL
    AssayPair mask;                             // odd sizes, up to FILTER_MAX_SIZE
    Border border;
    void (*apply)(const FilterRow *row);
    const void *args; // passed on to `apply`
} Filter;

void PER_ISA(filter_run)(const AssayCall *call, const Filter *filter);

typedef void FilterFunction(const FilterRow *row);

// For a call whose `args` is an ImageFilter.
static inline void filter_image(const AssayCall *call, int size, FilterFunction *apply) {
    const ImageFilter *op = call->args;
    const Filter filter = {&op->src, {&op->dst}, {size, size}, op->border, apply};
    PER_ISA(filter_run)(call, &filter);
}

// For a call whose `args` is a GradientFilter.
static inline void filter_gradients(const AssayCall *call, FilterFunction *apply) {
    const GradientFilter *op = call->args;
    const Filter filter = {&op->src, {&op->dx, &op->dy}, {3, 3}, op->border, apply};
    PER_ISA(filter_run)(call, &filter);
}

// The fields of an AssayKernel that make the validator test the driver's edge cases.
#define FILTER_SIZES .tile = {U8_LANES, 1}, .block = {FILTER_STRIP}

#endif
