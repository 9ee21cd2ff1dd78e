#include "worker/device/opencl/helper_kernel.h"

void opencl_run_helper(cl_program program, const char *entry, void *bytes, size_t size,
                       cl_mem image) {
    const DeviceCalls *device = opencl.device->calls;
    cl_int error;
    cl_kernel kernel = cl.CreateKernel(program, entry, &error);
    if (!opencl_succeeded(error, entry))
        return;
    cl_mem buffer = device->create_buffer(size);
    if (buffer) {
        device->write(buffer, 0, bytes, size);
        cl.SetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
        if (image)
            cl.SetKernelArg(kernel, 1, sizeof(cl_mem), &image);
        error = cl.EnqueueNDRangeKernel(opencl.queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL,
                                        NULL);
        opencl_succeeded(error, entry);
        device->read(buffer, 0, bytes, size);
        device->free_buffer(buffer);
    }
    cl.ReleaseKernel(kernel);
}
