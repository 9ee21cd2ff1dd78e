// Makes a struct for a kernel. A small kernel, built with the same source, initialises one from the
// numbers, so its layout is the compiler's own.
#ifndef ASSAY_WORKER_DEVICE_CUDA_STRUCTS_H
#define ASSAY_WORKER_DEVICE_CUDA_STRUCTS_H

#include "worker/device/device.h"

// From the list that is the launch's argument at `place`. Returns a fault, to be freed; or NULL.
char *cuda_make_struct(const Launch *launch, int place, void *bytes, size_t size);

#endif
