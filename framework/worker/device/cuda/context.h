// The open CUDA device, as the files of its runtime share it.
#ifndef ASSAY_WORKER_DEVICE_CUDA_CONTEXT_H
#define ASSAY_WORKER_DEVICE_CUDA_CONTEXT_H

#include "worker/device/cuda/driver.h"
#include "worker/device/device.h"

typedef struct {
    Device *device;
    int id;
    int capability; // 90 for sm_90
    CudaHandle stream;
} CudaContext;

extern CudaFunctions cu;
extern CudaLaterFunctions cu_later; // its pointers may be NULL
extern CudaContext cuda;

const char *cuda_error_name(CudaResult error);

// Reports any other result as a refusal of the action. If the device is lost, the worker ends.
bool cuda_succeeded(CudaResult error, const char *action);

int cuda_device_number(int fact);

#endif
