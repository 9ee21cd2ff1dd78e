// Builds a launch's kernel, and learns the types of its parameters.
#ifndef ASSAY_WORKER_DEVICE_CUDA_BUILD_H
#define ASSAY_WORKER_DEVICE_CUDA_BUILD_H

#include "worker/device/cuda/context.h"
#include "worker/device/programs.h"

typedef enum {
    CUDA_TAKES_BYTES, // compiled code tells only their number
    CUDA_TAKES_POINTER,
    CUDA_TAKES_SIGNED,
    CUDA_TAKES_UNSIGNED,
    CUDA_TAKES_REAL,
    CUDA_TAKES_STRUCT,
} CudaTakes;

typedef struct {
    CudaTakes takes;
    int size;
} CudaParameter;

typedef struct {
    CudaHandle function;
    CudaParameter *parameters;
    int parameter_count; // or -1 if they are not known
} CudaKernel;

// It lasts. A fault gives NULL.
const CudaKernel *cuda_build(const Launch *launch);

// Builds `helper`, which is C++ that follows the launch's source and defines a kernel
// assay_helper(). It may use what kernel_facts.cu defines. The program's handle is a CudaKernel.
Program cuda_build_helper(const Launch *launch, const char *helper);

#endif
