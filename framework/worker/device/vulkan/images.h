// Images and samplers. An image always has the general layout, which serves every use.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_IMAGES_H
#define ASSAY_WORKER_DEVICE_VULKAN_IMAGES_H

#include "worker/device/vulkan/context.h"

// An image's handle. An IMAGE_1D_BUFFER has only `texels`.
typedef struct {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkBufferView texels;
} VulkanImage;

// Skips the case, and returns false, if the device cannot use an image of that form in this way.
bool vulkan_image_allows(const ImageForm *form, VkFormatFeatureFlags use);

// It lasts. A fault gives none.
VkSampler vulkan_sampler(Sampler sampler);

// These are as in DeviceCalls.
void *vulkan_create_image(const ImageForm *form, void *buffer);
void vulkan_free_image(void *handle);
void vulkan_copy_image(void *image, const ImageForm *form, void *buffer, size_t offset, bool back,
                       bool stamped);

#endif
