#include "kernels/simd/moves/rearrange.h"

// Threads take whole pieces of PIECE elements, so that two seldom write to one cache line.
enum { PIECE = 1024, DIMENSIONS = 4 };

enum { LONG_RUN = 1 << 18 };

// A position in a tensor's bytes. Dimensions with no gap between them are merged.
typedef struct {
    uint8_t *data;
    ptrdiff_t at[DIMENSIONS], sizes[DIMENSIONS], pitches[DIMENSIONS];
} Cursor;

static Cursor cursor_at(const AssayTensor *tensor, ptrdiff_t byte) {
    const ptrdiff_t size = assay_types[tensor->type].size;
    const AssayShape shape = tensor->shape;
    const ptrdiff_t sizes[] = {shape.height, shape.channels, shape.batches};
    const ptrdiff_t strides[] = {tensor->stride, tensor->plane_stride, tensor->batch_stride};
    Cursor cursor = {tensor->data, .sizes = {shape.width * size, 1, 1, 1}, .pitches = {1}};
    for (int i = 0, last = 0; i < ASSAY_COUNT(sizes); i++) {
        if (sizes[i] > 1 && strides[i] * size != cursor.sizes[last] * cursor.pitches[last])
            cursor.pitches[++last] = strides[i] * size;
        cursor.sizes[last] *= sizes[i];
    }
    for (int i = 0; i < DIMENSIONS; i++) {
        cursor.at[i] = byte % cursor.sizes[i];
        cursor.data += cursor.at[i] * cursor.pitches[i];
        byte /= cursor.sizes[i];
    }
    return cursor;
}

static inline ptrdiff_t run_left(const Cursor *cursor) {
    return cursor->sizes[0] - cursor->at[0];
}

// `bytes` must not pass the end of the contiguous run, or reach the end of the tensor.
static inline void advance(Cursor *cursor, ptrdiff_t bytes) {
    assert(bytes <= run_left(cursor));
    ptrdiff_t step = bytes;
    cursor->at[0] += bytes;
    for (int i = 0; i + 1 < DIMENSIONS && cursor->at[i] == cursor->sizes[i]; i++) {
        step += cursor->pitches[i + 1] - cursor->sizes[i] * cursor->pitches[i];
        cursor->at[i] = 0;
        cursor->at[i + 1]++;
    }
    cursor->data += step;
}

static inline ptrdiff_t least(ptrdiff_t a, ptrdiff_t b) {
    return a < b ? a : b;
}

// x86's `rep movsb` writes whole cache lines without first reading them. But it is slow to start,
// and on some CPUs it is slow if the source and the destination are aligned differently.
static inline void copy_run(uint8_t *to, const uint8_t *from, size_t size) {
#if defined(__x86_64__)
    if (size >= LONG_RUN && (uintptr_t)to % CACHE_LINE == (uintptr_t)from % CACHE_LINE) {
        __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
        return;
    }
#endif
    copy_bytes(to, from, size);
}

typedef struct {
    const AssayTensor *dst, *src;
} Ends;

static void copy_pieces(const void *context, AssayRange pieces) {
    const Ends *ends = context;
    const ptrdiff_t piece = (ptrdiff_t)PIECE * assay_types[ends->dst->type].size;
    const ptrdiff_t first = pieces.first * piece;
    Cursor to = cursor_at(ends->dst, first);
    Cursor from = cursor_at(ends->src, first);
    for (ptrdiff_t left = least(pieces.end * piece, (ptrdiff_t)assay_bytes(ends->dst)) - first;;) {
        const ptrdiff_t bytes = least(left, least(run_left(&to), run_left(&from)));
        copy_run(to.data, from.data, (size_t)bytes);
        left -= bytes;
        if (left == 0)
            return;
        advance(&to, bytes);
        advance(&from, bytes);
    }
}

void PER_ISA(copy_in_order)(const AssayCall *call, const AssayTensor *dst, const AssayTensor *src) {
    assert(assay_bytes(dst) == assay_bytes(src));
    const int pieces = assay_ceil_div((int)assay_elements(dst->shape), PIECE);
    assay_parallel_with(call, pieces, copy_pieces, &(Ends){dst, src});
}

static void fill_rows(const void *context, AssayRange rows) {
    const AssayTensor *dst = context;
    for (int row = rows.first; row < rows.end; row++)
        memset(assay_row(dst, row), dst->zero_point, assay_row_bytes(dst));
}

void PER_ISA(fill_with_zero_point)(const AssayCall *call, const AssayTensor *dst) {
    assert(dst->zero_point == 0 || assay_types[dst->type].size == 1);
    assay_parallel_with(call, assay_rows(dst->shape), fill_rows, dst);
}
