// Declares a launch's named arguments in GLSL. A tensor's place among the tensors is its binding.
// In GLES an argument's place in the list is its uniform location. In Vulkan the numbers are the
// members of one block, in their order.
#ifndef ASSAY_WORKER_DEVICE_GLSL_DECLARATIONS_H
#define ASSAY_WORKER_DEVICE_GLSL_DECLARATIONS_H

#include "worker/device/device.h"

// The dialect, and then the declarations. To be freed.
char *glsl_declarations(const Device *device, const Launch *launch);

// The storage blocks among them, as GLES counts. Each binding has at least one.
int glsl_block_count(const Device *device, const Launch *launch);

#endif
