// Sets a kernel's arguments. A driver checks only their sizes, so a manifest's are first held to
// the kernel's parameters.
#ifndef ASSAY_WORKER_DEVICE_OPENCL_ARGUMENTS_H
#define ASSAY_WORKER_DEVICE_OPENCL_ARGUMENTS_H

#include "worker/device/opencl/context.h"

// What was made for each argument, and must outlast the kernel's launches.
typedef struct {
    cl_mem arrays[MAX_LAUNCH_ARGS];
    cl_sampler samplers[MAX_LAUNCH_ARGS];
} ArgumentObjects;

void opencl_set_arguments(cl_kernel kernel, const Launch *launch, ArgumentObjects *objects);
void opencl_release_arguments(const ArgumentObjects *objects);

#endif
