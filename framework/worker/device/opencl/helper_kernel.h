// Runs a small kernel of the runtime's own.
#ifndef ASSAY_WORKER_DEVICE_OPENCL_HELPER_KERNEL_H
#define ASSAY_WORKER_DEVICE_OPENCL_HELPER_KERNEL_H

#include "worker/device/opencl/context.h"

// Runs one work-item to its end. It takes a buffer that starts as `bytes` and is read back into
// them, and then the image unless that is NULL.
void opencl_run_helper(cl_program program, const char *entry, void *bytes, size_t size,
                       cl_mem image);

#endif
