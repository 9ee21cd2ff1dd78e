// What the operators on pyramids share. Each level has (n + 1) / 2 of the n columns, and of the n
// rows, of the one before. Each plane of an image has a pyramid of its own.
#ifndef ASSAY_REFERENCE_PYRAMID_H
#define ASSAY_REFERENCE_PYRAMID_H

#include "reference/border.h"

#include <assay/image.h>

// Pixel i of the next level comes from pixel 2 * i + pyramid_phase(size) of a line of `size`
// pixels. That is centred nearest sampling, and always keeps the last pixel. OpenCV keeps the even
// pixels.
static inline int pyramid_phase(int size) {
    return 1 - size % 2;
}

// A U8 image on the heap. Free its `data`.
AssayTensor pyramid_new_image(AssayShape shape);

// One pixel of the image's Gaussian5x5.
double pyramid_blur(const AssayTensor *image, Border border, AssayPoint at);

// Writes the level that follows `src`.
void pyramid_halve(const AssayTensor *dst, const AssayTensor *src, Border border);

#endif
