// Steps for operators that only move elements. Each shares its work among the call's threads.
#ifndef ASSAY_KERNELS_SIMD_MOVES_REARRANGE_H
#define ASSAY_KERNELS_SIMD_MOVES_REARRANGE_H

#include "kernels/simd/integer.h"
#include "reference/transpose.h"

enum { COPY_UNROLL = 4, COPY_TILE_BYTES = COPY_UNROLL * VECTOR_BYTES };

// Copies from `piece` up to 2 * `piece` bytes, as two copies that may overlap.
SPECIALISED void copy_both_ends(size_t piece, uint8_t *to, const uint8_t *from, size_t size) {
    memcpy(to, from, piece);
    memcpy(to + size - piece, from + size - piece, piece);
}

static inline void copy_few_bytes(uint8_t *to, const uint8_t *from, size_t size) {
    assert(size < VECTOR_BYTES);
    if (VECTOR_BYTES > 32 && size >= 32)
        copy_both_ends(32, to, from, size);
    else if (size >= 16)
        copy_both_ends(16, to, from, size);
    else if (size >= 8)
        copy_both_ends(8, to, from, size);
    else if (size >= 4)
        copy_both_ends(4, to, from, size);
    else if (size >= 2)
        copy_both_ends(2, to, from, size);
    else if (size == 1)
        *to = *from;
}

// The last vector overlaps the one before, so that it ends on the last byte.
static inline void copy_bytes(uint8_t *to, const uint8_t *from, size_t size) {
    if (size < VECTOR_BYTES) {
        copy_few_bytes(to, from, size);
        return;
    }
    size_t done = 0;
    for (; done + COPY_TILE_BYTES <= size; done += COPY_TILE_BYTES) {
        vu8 tile[COPY_UNROLL];
        for (size_t i = 0; i < COPY_UNROLL; i++)
            tile[i] = u8_load(from + done + i * VECTOR_BYTES);
        for (size_t i = 0; i < COPY_UNROLL; i++)
            u8_store(to + done + i * VECTOR_BYTES, tile[i]);
    }
    for (; done < size; done += VECTOR_BYTES) {
        const size_t at = done + VECTOR_BYTES <= size ? done : size - VECTOR_BYTES;
        u8_store(to + at, u8_load(from + at));
    }
}

// Copies elements in the order of memory. The shapes may differ.
void PER_ISA(copy_in_order)(const AssayCall *call, const AssayTensor *dst, const AssayTensor *src);

void PER_ISA(fill_with_zero_point)(const AssayCall *call, const AssayTensor *dst);

void PER_ISA(transpose)(const AssayCall *call, const Transpose *op);

#endif
