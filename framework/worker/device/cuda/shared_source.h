// Makes CUDA C++ of a launch plan's source, by way of OpenCL C.
#ifndef ASSAY_WORKER_DEVICE_CUDA_SHARED_SOURCE_H
#define ASSAY_WORKER_DEVICE_CUDA_SHARED_SOURCE_H

#include "worker/device/device.h"

// To be freed.
char *cuda_source_of_plan(const Launch *launch);

#endif
