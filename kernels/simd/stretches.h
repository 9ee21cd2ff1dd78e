// Cuts the rows of a shape into stretches of up to `span` elements, for threads to share.
#ifndef ASSAY_KERNELS_SIMD_STRETCHES_H
#define ASSAY_KERNELS_SIMD_STRETCHES_H

#include "kernels/simd/numbers.h"

// A span that is long enough to hide the cost of finding each stretch.
enum { LONG_STRETCH = 8192 };

static inline int count_stretches(AssayShape shape, int span) {
    return assay_rows(shape) * assay_ceil_div(shape.width, span);
}

static inline AssayPoint stretch_start(AssayShape shape, int span, int stretch) {
    const int per_row = assay_ceil_div(shape.width, span);
    AssayPoint at = assay_row_start(shape, stretch / per_row);
    at.x = stretch % per_row * span;
    return at;
}

// Advances without dividing. The last stretch wraps to the first.
static inline AssayPoint next_stretch(AssayShape shape, int span, AssayPoint at) {
    if (at.x + span < shape.width)
        return (AssayPoint){at.x + span, at.y, at.z, at.n};
    if (at.y + 1 < shape.height)
        return (AssayPoint){0, at.y + 1, at.z, at.n};
    if (at.z + 1 < shape.channels)
        return (AssayPoint){0, 0, at.z + 1, at.n};
    return (AssayPoint){0, 0, 0, at.n + 1 < shape.batches ? at.n + 1 : 0};
}

// assay_address(), for a type whose size the compiler knows.
SPECIALISED char *number_address(AssayType type, const AssayTensor *tensor, AssayPoint at) {
    return (char *)tensor->data + assay_index(tensor, at) * number_size(type);
}

#endif
