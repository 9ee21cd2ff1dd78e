// Compiles a launch's shader.
#ifndef ASSAY_WORKER_DEVICE_GLES_BUILD_H
#define ASSAY_WORKER_DEVICE_GLES_BUILD_H

#include "worker/device/programs.h"

// The handle is an Object.
Program gles_build(const Launch *launch);

#endif
