// Buffers on a CUDA device, each with unmapped addresses on both sides.
#ifndef ASSAY_WORKER_DEVICE_CUDA_MEMORY_H
#define ASSAY_WORKER_DEVICE_CUDA_MEMORY_H

#include "worker/device/cuda/context.h"

// As in DeviceCalls.
void *cuda_create_buffer(size_t size);
void *cuda_create_view(void *buffer, size_t offset, size_t size);
void *cuda_create_end_view(void *buffer, size_t size);
void cuda_free_buffer(void *buffer);
void cuda_write_buffer(void *buffer, size_t offset, const void *bytes, size_t size);
void cuda_read_buffer(void *buffer, size_t offset, void *bytes, size_t size);

// It is 0 for NULL.
uint64_t cuda_address(const void *buffer);

#endif
