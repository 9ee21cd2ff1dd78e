// Declares a launch's named arguments in GLSL. An argument's place in the list is its uniform
// location, and a tensor's place among the tensors is its binding.
#ifndef ASSAY_WORKER_DEVICE_GLES_DECLARATIONS_H
#define ASSAY_WORKER_DEVICE_GLES_DECLARATIONS_H

#include "worker/device/device.h"

// The dialect, and then the declarations. To be freed.
char *glsl_declarations(const Launch *launch);

// The storage blocks among them. Each binding has at least one.
int glsl_block_count(const Launch *launch);

#endif
