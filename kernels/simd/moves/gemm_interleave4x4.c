#include "reference/gemm_interleave4x4.h"

#include "kernels/simd/moves/rearrange.h"

SPECIALISED void interleave_vectors(int size, uint8_t *to, const vu8 rows[INTERLEAVED_ROWS]) {
    const vu8 even[] = {u8_zip(size, rows[0], rows[2], 0), u8_zip(size, rows[0], rows[2], 1)};
    const vu8 odd[] = {u8_zip(size, rows[1], rows[3], 0), u8_zip(size, rows[1], rows[3], 1)};
    for (ptrdiff_t half = 0; half < 2; half++) {
        u8_store(to + 2 * half * VECTOR_BYTES, u8_zip(size, even[half], odd[half], 0));
        u8_store(to + (2 * half + 1) * VECTOR_BYTES, u8_zip(size, even[half], odd[half], 1));
    }
}

// Interleaves `count` rows of `bytes` bytes, and takes the missing rows as zeros. Rows shorter than
// a vector go through buffers.
SPECIALISED void interleave_rows(int size, uint8_t *to, const uint8_t *from, ptrdiff_t pitch,
                                 int count, size_t bytes) {
    assert(count >= 1 && count <= INTERLEAVED_ROWS);
    vu8 rows[INTERLEAVED_ROWS] = {0};
    if (bytes < VECTOR_BYTES) {
        uint8_t whole[INTERLEAVED_ROWS * VECTOR_BYTES];
        for (int i = 0; i < count; i++)
            copy_few_bytes((uint8_t *)&rows[i], from + i * pitch, bytes);
        interleave_vectors(size, whole, rows);
        copy_bytes(to, whole, bytes * INTERLEAVED_ROWS);
        return;
    }
    for (size_t next = 0; next < bytes; next += VECTOR_BYTES) {
        const size_t at = next + VECTOR_BYTES <= bytes ? next : bytes - VECTOR_BYTES;
        for (int i = 0; i < INTERLEAVED_ROWS; i++)
            rows[i] = i < count ? u8_load(from + i * pitch + at) : u8_splat(0);
        interleave_vectors(size, to + at * INTERLEAVED_ROWS, rows);
    }
}

static void write_rows(const AssayCall *call, AssayRange rows) {
    const GemmInterleave4x4 *op = call->args;
    const int size = assay_types[op->type].size;
    const size_t bytes = assay_row_bytes(&op->src);
    for (int row = rows.first; row < rows.end; row++) {
        AssayPoint at = assay_row_start(op->dst.shape, row);
        uint8_t *to = assay_address(&op->dst, at);
        at.y *= INTERLEAVED_ROWS;
        const uint8_t *from = assay_address(&op->src, at);
        const int count = assay_min(op->shape.height - at.y, INTERLEAVED_ROWS);
        if (size == 1)
            interleave_rows(1, to, from, op->src.stride, count, bytes);
        else if (size == 2)
            interleave_rows(2, to, from, op->src.stride * 2, count, bytes);
        else
            interleave_rows(4, to, from, op->src.stride * 4, count, bytes);
    }
}

static void run(const AssayCall *call) {
    const GemmInterleave4x4 *op = call->args;
    assay_parallel(call, assay_rows(op->dst.shape), write_rows);
}

ASSAY_KERNELS({"GEMMInterleave4x4", BACKEND, "default", .run = run, .tile = {VECTOR_BYTES}})
