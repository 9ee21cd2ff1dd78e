// Centred nearest sampling from a pyramid's level to the one before it.
#ifndef ASSAY_KERNELS_COMMON_ENLARGEMENT_H
#define ASSAY_KERNELS_COMMON_ENLARGEMENT_H

// Of a line of `size` pixels, pixel i takes i / 2 up to the seam, and (i + 1) / 2 from there on. An
// odd line has room for only one copy of some pixel, and that is at its middle.
static inline int enlargement_seam(int size) {
    return size % 2 ? size / 2 : size;
}

#endif
