// Specialises a shader with a launch's constants.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_PIPELINES_H
#define ASSAY_WORKER_DEVICE_VULKAN_PIPELINES_H

#include "worker/device/vulkan/shaders.h"

// It is valid until the next is asked for. It is NULL, with a problem reported, if the constants do
// not suit the shader or the result does not suit the device.
const Pipeline *pipeline_of(Shader *shader, const Launch *launch);

#endif
