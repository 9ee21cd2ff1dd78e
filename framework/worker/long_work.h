// The worker's own long work, such as a reference: shared among the cores, with progress shown.
#ifndef ASSAY_WORKER_LONG_WORK_H
#define ASSAY_WORKER_LONG_WORK_H

#include <stdint.h>

typedef void Piece(const void *context, int64_t number);

// Both call `piece` for each number below `count`.

// In any order. Threads are started only once the work has proved slow, and end with it.
void long_work_share(int64_t count, Piece *piece, const void *context);

// In order, on one thread. For outside code, of which one piece may take any time.
void long_work_watch(int64_t count, Piece *piece, const void *context);

// For such work that the caller has done itself.
void long_work_count(double seconds);

// Names the operator in lines about progress, and starts the wait for the first of them anew.
void long_work_begin_case(const char *op);

#endif
