// Gives a shader's buffers, images and samplers what the launch has for them.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_DESCRIPTORS_H
#define ASSAY_WORKER_DEVICE_VULKAN_DESCRIPTORS_H

#include "worker/device/vulkan/blocks.h"
#include "worker/device/vulkan/shaders.h"

typedef struct {
    VkDescriptorPool pool;
    VkDescriptorSet sets[MAX_SET + 1];
    void **own; // buffers that were made to hold numbers
    int own_count;
} Descriptors;

// They are to be freed, even if a problem is reported.
Descriptors descriptors_make(const Shader *shader, Supply *supply);
void descriptors_free(const Descriptors *descriptors);

#endif
