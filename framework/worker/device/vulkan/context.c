#include "worker/device/vulkan/context.h"

#include "worker/crash.h"
#include "worker/problem.h"

#include <stdlib.h>

VulkanFunctions vk;
VulkanContext vulkan;

char *vulkan_error_name(VkResult error) {
    static const char *const NAMES[] = {
        [-VK_ERROR_OUT_OF_HOST_MEMORY] = "OUT_OF_HOST_MEMORY",
        [-VK_ERROR_OUT_OF_DEVICE_MEMORY] = "OUT_OF_DEVICE_MEMORY",
        [-VK_ERROR_INITIALIZATION_FAILED] = "INITIALIZATION_FAILED",
        [-VK_ERROR_DEVICE_LOST] = "DEVICE_LOST",
        [-VK_ERROR_MEMORY_MAP_FAILED] = "MEMORY_MAP_FAILED",
        [-VK_ERROR_LAYER_NOT_PRESENT] = "LAYER_NOT_PRESENT",
        [-VK_ERROR_EXTENSION_NOT_PRESENT] = "EXTENSION_NOT_PRESENT",
        [-VK_ERROR_FEATURE_NOT_PRESENT] = "FEATURE_NOT_PRESENT",
        [-VK_ERROR_INCOMPATIBLE_DRIVER] = "INCOMPATIBLE_DRIVER",
        [-VK_ERROR_TOO_MANY_OBJECTS] = "TOO_MANY_OBJECTS",
        [-VK_ERROR_FORMAT_NOT_SUPPORTED] = "FORMAT_NOT_SUPPORTED",
        [-VK_ERROR_FRAGMENTED_POOL] = "FRAGMENTED_POOL",
        [-VK_ERROR_UNKNOWN] = "UNKNOWN",
    };
    if (error < 0 && -error < ASSAY_COUNT(NAMES))
        return text_format("VK_ERROR_%s", NAMES[-error]);
    return text_format("VkResult %d", error);
}

bool vulkan_succeeded(VkResult result, const char *action) {
    if (result == VK_SUCCESS)
        return true;
    if (result == VK_ERROR_DEVICE_LOST)
        crash_with_cause("the device is lost: the kernel may reach outside its memory, or run for "
                         "longer than the system allows (VK_ERROR_DEVICE_LOST)");
    char *name = vulkan_error_name(result);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY ||
        result == VK_ERROR_TOO_MANY_OBJECTS)
        problem_report(STATUS_SKIPPED, "out of memory: the GPU has no room for %s (%s)", action,
                       name);
    else
        problem_report(STATUS_FAILED, "Vulkan refused %s: %s", action, name);
    free(name);
    return false;
}
