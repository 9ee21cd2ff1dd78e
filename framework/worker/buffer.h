// Memory for tensors and scratch, with unmapped pages on both sides. Buffers are pooled, so that a
// small case costs no system call.
#ifndef ASSAY_WORKER_BUFFER_H
#define ASSAY_WORKER_BUFFER_H

#include "worker/device/device.h"

typedef struct {
    char *start, *end;
    const char *name; // of its present use, for messages
    Device *device;   // with a device, the host memory is a staging copy of `handle`
    void *handle;
    size_t handle_size;
    uint64_t key;
    int users;
} Buffer;

// Callers who give the same key, other than 0, share one buffer. Returns NULL, with a problem
// reported, if the memory cannot be had.
Buffer *buffer_acquire(Device *device, size_t size, uint64_t key, const char *name);
void buffer_release(Buffer *buffer);

// Gives back all that is not in use.
void buffers_trim(void);

// Tells whether anything reads or writes a buffer's host memory between the two calls.
void buffer_watch(const Buffer *buffer);
bool buffer_was_touched(const Buffer *buffer);

// An access to the pages beside a buffer.
typedef struct {
    const Buffer *buffer;
    bool past_end, wrote;
} StrayAccess;

// For the signal handler. If the address lies beside a buffer or in one that is watched, this notes
// it and opens the pages, so that the kernel can go on.
bool buffers_forgive(const void *address);

// The first stray access since the pages were last closed; its buffer is NULL if there was none.
StrayAccess buffers_peek_stray_access(void);

// The same, and closes the pages again.
StrayAccess buffers_take_stray_access(void);

#endif
