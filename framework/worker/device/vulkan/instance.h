// Starts Vulkan, lists its devices, and listens to the layers that check a program's calls.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_INSTANCE_H
#define ASSAY_WORKER_DEVICE_VULKAN_INSTANCE_H

#include "worker/device/devices.h"
#include "worker/device/vulkan/context.h"

// The latest version that the worker knows.
enum { VULKAN_MINOR_VERSION = 3 };

// These two are as in a Runtime. An offer's handle is its VkPhysicalDevice.
char *vulkan_load(void);
int vulkan_list_devices(DeviceOffer offers[MAX_OFFERS]);

// Whether a layer checks the open device's calls, which makes them far slower.
bool vulkan_is_validated(void);

// For such a device, once it is open.
void vulkan_heed_layer(void);

#endif
