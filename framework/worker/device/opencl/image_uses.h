// Finds how a kernel reads or writes an image. Each of read_imagef, read_imagei and read_imageui is
// defined only on its own formats, and no driver checks that.
#ifndef ASSAY_WORKER_DEVICE_OPENCL_IMAGE_USES_H
#define ASSAY_WORKER_DEVICE_OPENCL_IMAGE_USES_H

#include "worker/device/device.h"

// The formats that suit the uses of the entry's parameter, through any functions and macros. Where
// it cannot follow them, that is all formats.
Formats opencl_formats_used(const Launch *launch, const char *parameter);

#endif
