// The Vulkan runtime, for version 1.1 and later.
#include "worker/device/devices.h"

#include "worker/device/glsl/arithmetic.h"
#include "worker/device/glsl/loop_probe.h"
#include "worker/device/vulkan/compiler.h"
#include "worker/device/vulkan/features.h"
#include "worker/device/vulkan/images.h"
#include "worker/device/vulkan/instance.h"
#include "worker/device/vulkan/launches.h"
#include "worker/device/vulkan/matrices.h"
#include "worker/device/vulkan/memory.h"
#include "worker/device/vulkan/queue.h"
#include "worker/device/vulkan/shaders.h"
#include "worker/problem.h"

#include <stdio.h>
#include <stdlib.h>

static void name_vendor(Device *device, uint32_t id) {
    static const struct {
        uint32_t id;
        const char *name;
    } VENDORS[] = {{0x1002, "AMD"},
                   {0x1010, "Imagination Technologies"},
                   {0x10DE, "NVIDIA Corporation"},
                   {0x13B5, "ARM"},
                   {0x14E4, "Broadcom"},
                   {0x5143, "Qualcomm"},
                   {0x8086, "Intel"},
                   {0x10005, "Mesa"}};
    snprintf(device->vendor, sizeof device->vendor, "vendor 0x%04X", id);
    for (int i = 0; i < ASSAY_COUNT(VENDORS); i++)
        if (VENDORS[i].id == id)
            snprintf(device->vendor, sizeof device->vendor, "%s", VENDORS[i].name);
}

static void describe(Device *device) {
    VkPhysicalDeviceDriverProperties driver = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    const bool names_driver =
        find_word(device->extensions, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME) >= 0;
    VkPhysicalDeviceMaintenance3Properties memory = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, names_driver ? &driver : NULL};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &memory};
    vk.GetPhysicalDeviceProperties2(vulkan.physical, &all);
    const VkPhysicalDeviceProperties *facts = &all.properties;
    name_vendor(device, facts->vendorID);
    if (!names_driver)
        snprintf(driver.driverInfo, sizeof driver.driverInfo, "driver 0x%X", facts->driverVersion);
    char *compiler = glslang_version();
    vulkan_has_compiler = compiler != NULL;
    snprintf(device->driver, sizeof device->driver, "Vulkan 1.%u, %.128s, %s",
             VK_VERSION_MINOR(facts->apiVersion), driver.driverInfo,
             compiler ? compiler : "no " GLSLANG);
    free(compiler);
    device->max_buffer = facts->limits.maxStorageBufferRange;
    if (memory.maxMemoryAllocationSize < device->max_buffer)
        device->max_buffer = memory.maxMemoryAllocationSize;
}

static void read_limits(int64_t limits[LIMIT_COUNT]) {
    const VkPhysicalDeviceLimits *own = &vulkan.limits;
    limits[LIMIT_GROUP] = own->maxComputeWorkGroupInvocations;
    for (int axis = 0; axis < 3; axis++)
        limits[LIMIT_GROUP_X + axis] = own->maxComputeWorkGroupSize[axis];
    limits[LIMIT_LOCAL_MEMORY] = own->maxComputeSharedMemorySize;
    limits[LIMIT_STORAGE_BLOCKS] = own->maxPerStageDescriptorStorageBuffers;
    limits[LIMIT_CONSTANT_BUFFERS] = own->maxPerStageDescriptorUniformBuffers;
    limits[LIMIT_CONSTANT_BYTES] = own->maxUniformBufferRange;
    limits[LIMIT_IMAGES] = own->maxPerStageDescriptorStorageImages;
    limits[LIMIT_SAMPLERS] = own->maxPerStageDescriptorSamplers;
    limits[LIMIT_TEXTURE_UNITS] = own->maxPerStageDescriptorSampledImages;
    limits[LIMIT_PUSH_BYTES] = own->maxPushConstantsSize;
    limits[LIMIT_DESCRIPTOR_SETS] = own->maxBoundDescriptorSets;
}

static const char *make_device(void) {
    VkPhysicalDeviceProperties facts;
    vk.GetPhysicalDeviceProperties(vulkan.physical, &facts);
    vulkan.limits = facts.limits;
    vulkan.minor_version =
        (uint32_t)assay_min((int)VK_VERSION_MINOR(facts.apiVersion), VULKAN_MINOR_VERSION);
    if (vulkan.minor_version < 1)
        return "it has Vulkan 1.0, and Assay needs 1.1";
    VkDeviceQueueCreateInfo queue;
    if (!queue_choose(&queue))
        return "it cannot run compute shaders";
    VkDeviceCreateInfo wanted = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
    features_ask(&wanted);
    const VkResult result = vk.CreateDevice(vulkan.physical, &wanted, NULL, &vulkan.logical);
    if (result != VK_SUCCESS) {
        static char *refusal;
        return refusal = vulkan_error_name(result);
    }
    return queue_open() ? NULL : "it has no room for a queue";
}

static const char *open_device(const DeviceOffer *offer, Device *device) {
    vulkan.device = device;
    vulkan.physical = offer->handle;
    const char *fault = make_device();
    if (fault)
        return fault;
    describe(device);
    matrices_add_features();
    read_limits(device->limits);
    device->info.is_gles = device->info.is_vulkan = true;
    device->is_emulated = vulkan_is_validated();
    const char *checks = getenv("VK_LAYER_ENABLES");
    device->checks_bounds = device->is_emulated && checks && strstr(checks, "GPU_ASSISTED");
    static const DeviceCalls CALLS = {.create_buffer = vulkan_create_buffer,
                                      .free_buffer = vulkan_free_buffer,
                                      .write = vulkan_write_buffer,
                                      .read = vulkan_read_buffer,
                                      .create_view = vulkan_create_view,
                                      .copy = vulkan_copy_buffer,
                                      .bind = vulkan_bind,
                                      .unbind = vulkan_unbind,
                                      .enqueue = vulkan_enqueue,
                                      .finish = vulkan_finish,
                                      .flush = vulkan_flush,
                                      .start_timer = vulkan_start_timer,
                                      .stop_timer = vulkan_stop_timer,
                                      .create_image = vulkan_create_image,
                                      .free_image = vulkan_free_image,
                                      .copy_image = vulkan_copy_image,
                                      .describe = vulkan_describe};
    device->calls = &CALLS;
    static char *report; // of a validation layer
    if (problem_take(&report) != STATUS_PASSED)
        return report;
    device->arithmetic = glsl_try_arithmetic(device);
    device->arithmetic.keeps_infinities_if_asked = features_can_keep_infinities();
    loop_probe_start(device);
    if (device->is_emulated)
        vulkan_heed_layer();
    return NULL;
}

ASSAY_ON_LOAD(register_runtime) {
    static const Runtime RUNTIME = {vulkan_load, vulkan_list_devices, open_device};
    device_register("Vulkan", &RUNTIME);
}
