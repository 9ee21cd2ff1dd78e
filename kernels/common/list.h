// Appends to a list (see assay/list.h) in host memory, from any number of threads. Each thread has
// a writer of its own, which gathers entries and claims rows for many at a time:
//
//     ListWriter writer = list_writer(&op->corners, &op->count);
//     list_add(&writer, &corner, sizeof corner);
//     list_flush(&writer);
#ifndef ASSAY_KERNELS_COMMON_LIST_H
#define ASSAY_KERNELS_COMMON_LIST_H

#include <assay/tensor.h>

#include <assert.h>

enum { LIST_BATCH_BYTES = 1024 };

typedef struct {
    const AssayTensor *rows, *counter;
    size_t used;
    char batch[LIST_BATCH_BYTES];
} ListWriter;

// Call this before any thread appends.
static inline void list_clear(const AssayTensor *counter) {
    assert(counter->type == ASSAY_U32);
    *(uint32_t *)counter->data = 0;
}

static inline ListWriter list_writer(const AssayTensor *rows, const AssayTensor *counter) {
    return (ListWriter){rows, counter};
}

// Entries that do not fit in the list are counted, but are not read.
static inline void list_append(const AssayTensor *rows, const AssayTensor *counter,
                               const void *entries, int count) {
    const size_t size = assay_row_bytes(rows);
    const int first = (int)__atomic_fetch_add((uint32_t *)counter->data, count, __ATOMIC_RELAXED);
    const int fitting = assay_min(count, rows->shape.height - first);
    const int together = assay_is_dense(rows) ? fitting : 1;
    for (int i = 0; i < fitting; i += together)
        memcpy(assay_address(rows, (AssayPoint){0, first + i}),
               (const char *)entries + (size_t)i * size, (size_t)together * size);
}

static inline void list_flush(ListWriter *writer) {
    const size_t count = writer->used / assay_row_bytes(writer->rows);
    list_append(writer->rows, writer->counter, writer->batch, (int)count);
    writer->used = 0;
}

static inline void list_add(ListWriter *writer, const void *entry, size_t size) {
    assert(size == assay_row_bytes(writer->rows));
    if (writer->used + size > LIST_BATCH_BYTES)
        list_flush(writer);
    memcpy(writer->batch + writer->used, entry, size);
    writer->used += size;
}

#endif
