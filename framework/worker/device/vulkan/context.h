// The open Vulkan device, as the files of its runtime share it.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_CONTEXT_H
#define ASSAY_WORKER_DEVICE_VULKAN_CONTEXT_H

#include "worker/device/device.h"
#include "worker/device/vulkan/vulkan_functions.h"

typedef struct {
    Device *device;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice logical;
    VkPhysicalDeviceLimits limits;
    uint32_t minor_version; // of the API, as both the device and the worker know it
} VulkanContext;

extern VulkanFunctions vk;
extern VulkanContext vulkan;

// To be freed.
char *vulkan_error_name(VkResult error);

// Reports an error. A lost device ends the worker, since every later call would fail too.
bool vulkan_succeeded(VkResult result, const char *action);

#endif
