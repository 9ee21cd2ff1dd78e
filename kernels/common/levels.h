// Flipping the top bit turns QASYMM8_SIGNED into QASYMM8 with a zero point 128 higher, so one
// kernel serves both types. A byte's "level" is its value after that, from 0 to 255.
#ifndef ASSAY_KERNELS_COMMON_LEVELS_H
#define ASSAY_KERNELS_COMMON_LEVELS_H

#include <assay/tensor.h>

enum { LEVELS = 256 };

// What to XOR a stored byte with, and to add to its zero point, to make it unsigned.
static inline uint8_t unsigned_flip(AssayType type) {
    return type == ASSAY_QASYMM8_SIGNED ? 0x80 : 0;
}

static inline int zero_level(const AssayTensor *tensor) {
    return tensor->zero_point + unsigned_flip(tensor->type);
}

#endif
