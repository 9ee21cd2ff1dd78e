// Buffers in the device's own memory.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_MEMORY_H
#define ASSAY_WORKER_DEVICE_VULKAN_MEMORY_H

#include "worker/device/vulkan/context.h"

// A buffer's handle. A view shares another's `buffer`, and has no `memory`.
typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceSize offset, size;
} VulkanBuffer;

// The device's own, for an image. A fault gives none.
VkDeviceMemory allocate_device_memory(VkMemoryRequirements needs);

// These are as in DeviceCalls.
void *vulkan_create_buffer(size_t size);
void *vulkan_create_view(void *buffer, size_t offset, size_t size);
void vulkan_free_buffer(void *handle);
void vulkan_write_buffer(void *buffer, size_t offset, const void *bytes, size_t size);
void vulkan_read_buffer(void *buffer, size_t offset, void *bytes, size_t size);
void vulkan_copy_buffer(void *dst, void *src, size_t size, bool stamped);

#endif
