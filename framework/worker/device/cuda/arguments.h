// A launch's arguments, as the driver takes them.
#ifndef ASSAY_WORKER_DEVICE_CUDA_ARGUMENTS_H
#define ASSAY_WORKER_DEVICE_CUDA_ARGUMENTS_H

#include "worker/device/cuda/build.h"

// Each points to the bytes of one.
typedef struct {
    void **values;
    int count;
} CudaArguments;

CudaArguments cuda_arguments(const CudaKernel *kernel, const Launch *launch);
void cuda_arguments_free(const CudaArguments *arguments);

#endif
