// Bytes that are kept for later: the last few megabytes in memory, and the rest in a temporary file
// that has no name. The program has one spool, which only grows. Any thread may use it.
#ifndef ASSAY_RESULTS_SPOOL_H
#define ASSAY_RESULTS_SPOOL_H

#include "core/wire.h"

typedef struct {
    size_t offset, size;
} Extent;

Extent spool_write(const Wire *wire);

// Returns a wire that is ready to be read, and must be freed.
Wire spool_read(Extent extent);

#endif
