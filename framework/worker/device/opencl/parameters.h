// What the driver tells of a kernel's parameters.
#ifndef ASSAY_WORKER_DEVICE_OPENCL_PARAMETERS_H
#define ASSAY_WORKER_DEVICE_OPENCL_PARAMETERS_H

#include "worker/device/opencl/context.h"

typedef enum {
    TAKES_UNKNOWN, // the driver does not say
    TAKES_VALUE,
    TAKES_POINTER,
    TAKES_LOCAL,
    TAKES_IMAGE,
    TAKES_SAMPLER,
} Takes;

enum { TYPE_NAME_SIZE = 256 };

typedef struct {
    Takes takes;
    char name[TYPE_NAME_SIZE], type[TYPE_NAME_SIZE];

    // Of a value, or of what a pointer points to.
    char target[TYPE_NAME_SIZE];
    const Cast *scalar; // NULL unless that is a built-in number or vector
    int width;

    int image_kind; // or -1
    bool is_written;
} Parameter;

Parameter opencl_parameter(cl_kernel kernel, cl_uint index);

#endif
