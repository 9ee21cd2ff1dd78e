// Compiles a launch's source.
#ifndef ASSAY_WORKER_DEVICE_OPENCL_BUILD_H
#define ASSAY_WORKER_DEVICE_OPENCL_BUILD_H

#include "worker/device/programs.h"

Program opencl_build(const Launch *launch);

#endif
