// A launch's shader, from GLSL or from SPIR-V, and its pipelines.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_SHADERS_H
#define ASSAY_WORKER_DEVICE_VULKAN_SHADERS_H

#include "worker/device/vulkan/resources.h"
#include "worker/device/vulkan/spirv_sizes.h"

// For one set of values of the specialisation constants.
typedef struct {
    uint64_t key;
    VkPipeline handle;
    int local[3];
} Pipeline;

typedef struct {
    Spirv spirv;
    Resources resources;
    char *fault; // why it cannot be used on any device; or NULL

    // These are made when the device is known to allow the shader.
    VkShaderModule module;
    VkDescriptorSetLayout sets[MAX_SET + 1];
    uint32_t set_count, push_bytes;
    VkPipelineLayout layout;
    Pipeline *pipelines;
    int pipeline_count;
} Shader;

// Whether GLSL can be compiled here. It is set as the device opens.
extern bool vulkan_has_compiler;

// The shader lasts. It is NULL, with a problem reported, if it does not suit the device.
Shader *shader_of(const Launch *launch);

#endif
