// The functions of OpenCL that the runtime calls: cl.Finish is clFinish.
#ifndef ASSAY_WORKER_DEVICE_OPENCL_OPENCL_FUNCTIONS_H
#define ASSAY_WORKER_DEVICE_OPENCL_OPENCL_FUNCTIONS_H

#include "worker/device/library.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define CL_FUNCTIONS(EACH)             \
    EACH(cl, BuildProgram)             \
    EACH(cl, CreateBuffer)             \
    EACH(cl, CreateCommandQueue)       \
    EACH(cl, CreateContext)            \
    EACH(cl, CreateImage)              \
    EACH(cl, CreateKernel)             \
    EACH(cl, CreateProgramWithSource)  \
    EACH(cl, CreateSampler)            \
    EACH(cl, CreateSubBuffer)          \
    EACH(cl, EnqueueCopyBuffer)        \
    EACH(cl, EnqueueCopyBufferToImage) \
    EACH(cl, EnqueueCopyImageToBuffer) \
    EACH(cl, EnqueueNDRangeKernel)     \
    EACH(cl, EnqueueReadBuffer)        \
    EACH(cl, EnqueueWriteBuffer)       \
    EACH(cl, Finish)                   \
    EACH(cl, GetDeviceIDs)             \
    EACH(cl, GetDeviceInfo)            \
    EACH(cl, GetEventProfilingInfo)    \
    EACH(cl, GetKernelArgInfo)         \
    EACH(cl, GetKernelInfo)            \
    EACH(cl, GetKernelWorkGroupInfo)   \
    EACH(cl, GetPlatformIDs)           \
    EACH(cl, GetProgramBuildInfo)      \
    EACH(cl, GetProgramInfo)           \
    EACH(cl, ReleaseEvent)             \
    EACH(cl, ReleaseKernel)            \
    EACH(cl, ReleaseMemObject)         \
    EACH(cl, ReleaseProgram)           \
    EACH(cl, ReleaseSampler)           \
    EACH(cl, SetKernelArg)

typedef struct {
    CL_FUNCTIONS(LIBRARY_POINTER)
} ClFunctions;

#endif
