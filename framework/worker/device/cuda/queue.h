// Sends launches to the device. Those that are timed are held back and sent as one graph, so that a
// small kernel's time is not the host's cost of launching it.
#ifndef ASSAY_WORKER_DEVICE_CUDA_QUEUE_H
#define ASSAY_WORKER_DEVICE_CUDA_QUEUE_H

#include "worker/device/cuda/context.h"

typedef struct {
    CudaHandle function;
    unsigned grid[3], block[3], shared_bytes;
    void **arguments; // they and the name must last until cuda_forget_graphs()
    const char *name;

    // In place of a function: host code that puts its own launches on the stream.
    void (*step)(const AssayCall *call);
    const AssayCall *call;
} CudaLaunch;

void cuda_enqueue(const CudaLaunch *launch, bool stamped);

// For when the arguments of a launch are freed.
void cuda_forget_graphs(void);

// As in DeviceCalls. To finish is to wait for every stream.
void cuda_flush(void);
void cuda_finish(void);
void cuda_start_timer(void);
int cuda_stop_timer(Stamp stamps[MAX_STAMPS]);

#endif
