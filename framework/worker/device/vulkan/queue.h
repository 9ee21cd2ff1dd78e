// Commands are recorded as they come, and go to the device together when their results are needed.
// So a timed batch has no gap in which the device waits for the host.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_QUEUE_H
#define ASSAY_WORKER_DEVICE_VULKAN_QUEUE_H

#include "worker/device/vulkan/context.h"

// Before the device is made, this picks a queue for it. It returns false if there is none.
bool queue_choose(VkDeviceQueueCreateInfo *wanted);
bool queue_open(void);

// Gives the buffer in which to record one command. That command sees all that those before it did.
VkCommandBuffer command_begin(const char *name, bool stamped);
void command_end(void);

// These are as in DeviceCalls.
void vulkan_finish(void);
void vulkan_flush(void);
void vulkan_start_timer(void);
int vulkan_stop_timer(Stamp stamps[MAX_STAMPS]);

#endif
