// One level of a Gaussian or a Laplacian pyramid.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_PYRAMID_H
#define ASSAY_KERNELS_SIMD_IMAGE_PYRAMID_H

#include "kernels/simd/pixels.h"
#include "reference/pyramid.h"

// Memory for any level of one image.
typedef struct {
    Border border;
    const uint8_t *border_row;
    int16_t *sums;   // two lines for each thread
    ptrdiff_t pitch; // from one line to the next
} PyramidWork;

// The outputs that are not wanted are NULL.
typedef struct {
    const AssayTensor *src;
    const AssayTensor *next;    // U8: the Gaussian level after `src`
    const AssayTensor *copy;    // U8: `src` itself; only with `next` and without `detail`
    const AssayTensor *detail;  // S16: `src` less its blur
    const AssayTensor *residue; // S16: that blur; only with `detail`
} PyramidLevel;

PyramidWork PER_ISA(pyramid_prepare)(AssayCall *call, int width, Border border);
void PER_ISA(pyramid_run)(const AssayCall *call, const PyramidWork *work, PyramidLevel level);

// Scratch memory for the Gaussian levels that follow an image. Level 0 is left absent.
AssayPyramid PER_ISA(pyramid_scratch)(AssayCall *call, AssayShape shape, int levels);

// Like in_steps(), but the last step overlaps the one before, so repeating a step must be harmless.
// A step is short only if `count` is below `size`.
SPECIALISED void in_overlapping_steps(int count, int size, Step *step, void *context) {
    if (count < size) {
        step(context, 0, count);
        return;
    }
    ptrdiff_t x = 0;
    for (; x + size <= count; x += size)
        step(context, x, size);
    if (x < count)
        step(context, count - size, size);
}

// Stores the first `count` of a[0], b[0], a[1], b[1] and so on.
SPECIALISED void s16_store_zipped(int16_t *to, int count, vs16 a, vs16 b) {
    bytes_store_two(to, 2 * count, u8_zip(2, (vu8)a, (vu8)b, 0), u8_zip(2, (vu8)a, (vu8)b, 1));
}

#endif
