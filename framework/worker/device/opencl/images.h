// OpenCL's images and samplers.
#ifndef ASSAY_WORKER_DEVICE_OPENCL_IMAGES_H
#define ASSAY_WORKER_DEVICE_OPENCL_IMAGES_H

#include "worker/device/opencl/context.h"

// As in DeviceCalls.
void *opencl_create_image(const ImageForm *form, void *buffer);
void opencl_copy_image(void *image, const ImageForm *form, void *buffer, size_t offset, bool back,
                       bool stamped);

// Returns NULL on a fault.
cl_sampler opencl_create_sampler(Sampler sampler);

#endif
