// Makes a value of a type that only the source knows, such as a struct. A small kernel, built with
// that source, initialises one from the numbers, so its layout is the device's own.
#ifndef ASSAY_WORKER_DEVICE_OPENCL_INITIALISER_H
#define ASSAY_WORKER_DEVICE_OPENCL_INITIALISER_H

#include "worker/device/device.h"

// It has `bytes` or a `fault`, to be freed.
typedef struct {
    char *bytes;
    size_t size;
    char *fault;
} Initialised;

// If the numbers make no one value, and `may_be_array`, they are tried as an array of such values.
Initialised opencl_initialise(const Launch *launch, const Given *given, const char *type,
                              bool may_be_array);

#endif
