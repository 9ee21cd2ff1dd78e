// What an image operator sees beyond the edges of a plane.
#ifndef ASSAY_REFERENCE_BORDER_H
#define ASSAY_REFERENCE_BORDER_H

#include <assay/tensor.h>

typedef enum { BORDER_UNDEFINED, BORDER_CONSTANT, BORDER_REPLICATE } BorderMode;

typedef struct {
    BorderMode mode;
    int value; // of every pixel outside, with BORDER_CONSTANT
} Border;

// The pixel at `at`, whose x and y may lie outside the plane. An undefined border may hold
// anything, so it is replicated too.
static inline double border_get(const AssayTensor *image, Border border, AssayPoint at) {
    AssayPoint nearest = at;
    nearest.x = assay_clamp(at.x, 0, image->shape.width - 1);
    nearest.y = assay_clamp(at.y, 0, image->shape.height - 1);
    const bool is_outside = nearest.x != at.x || nearest.y != at.y;
    return is_outside && border.mode == BORDER_CONSTANT ? border.value : assay_get(image, nearest);
}

// The `rim` of an output whose pixels depend on the input's within `radius` of them.
static inline AssayPad border_rim(Border border, int radius) {
    const int width = border.mode == BORDER_UNDEFINED ? radius : 0;
    return (AssayPad){width, width, width, width};
}

#endif
