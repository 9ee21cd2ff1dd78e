// Which cooperative matrices a shader can use on the open device.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_MATRICES_H
#define ASSAY_WORKER_DEVICE_VULKAN_MATRICES_H

#include "worker/device/vulkan/context.h"

// Adds those of MATRIX_FEATURES that it has to the device's extensions.
void matrices_add_features(void);

#endif
