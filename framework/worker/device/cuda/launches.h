// Launches that are ready to be sent.
#ifndef ASSAY_WORKER_DEVICE_CUDA_LAUNCHES_H
#define ASSAY_WORKER_DEVICE_CUDA_LAUNCHES_H

#include "worker/device/cuda/context.h"

// As in DeviceCalls.
void *cuda_bind(const Launch *launch);
void *cuda_bind_step(void (*step)(const AssayCall *call), const AssayCall *call);
void cuda_unbind(void *handle);
void cuda_enqueue_bound(void *handle, bool stamped);
void cuda_copy_buffer(void *dst, void *src, size_t size, bool stamped);
void cuda_describe(const Launch *launch, void *handle, char **description);

#endif
