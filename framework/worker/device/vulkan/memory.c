#include "worker/device/vulkan/memory.h"

#include "worker/device/vulkan/queue.h"
#include "worker/problem.h"

#include <stdlib.h>
#include <string.h>

enum { STAGING_BYTES = 16 << 20 };

// Every transfer goes through this one, which the host can see.
static VulkanBuffer *staging;
static void *staged;

// Vulkan lists the types of memory so that the first to fit is the best. It is -1 if none does.
static int find_memory_type(uint32_t allowed, VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties all;
    vk.GetPhysicalDeviceMemoryProperties(vulkan.physical, &all);
    for (int i = 0; i < (int)all.memoryTypeCount; i++)
        if (allowed >> i & 1 && (all.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    return -1;
}

// The specification promises a type for either kind of memory, but none that the host caches.
static VkDeviceMemory allocate_memory(VkMemoryRequirements needs, VkMemoryPropertyFlags kind) {
    const int cached =
        kind & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
            ? find_memory_type(needs.memoryTypeBits, kind | VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
            : -1;
    const int type = cached >= 0 ? cached : find_memory_type(needs.memoryTypeBits, kind);
    const VkMemoryAllocateInfo wanted = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                         .allocationSize = needs.size,
                                         .memoryTypeIndex = (uint32_t)type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    const VkResult result = vk.AllocateMemory(vulkan.logical, &wanted, NULL, &memory);
    return vulkan_succeeded(result, "more memory") ? memory : VK_NULL_HANDLE;
}

VkDeviceMemory allocate_device_memory(VkMemoryRequirements needs) {
    return allocate_memory(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

static VulkanBuffer *create_buffer(size_t size, VkMemoryPropertyFlags kind) {
    const VkBufferCreateInfo wanted = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT};
    VulkanBuffer made = {.size = size};
    if (!vulkan_succeeded(vk.CreateBuffer(vulkan.logical, &wanted, NULL, &made.buffer), "a buffer"))
        return NULL;
    VkMemoryRequirements needs;
    vk.GetBufferMemoryRequirements(vulkan.logical, made.buffer, &needs);
    made.memory = allocate_memory(needs, kind);
    if (made.memory &&
        vulkan_succeeded(vk.BindBufferMemory(vulkan.logical, made.buffer, made.memory, 0),
                         "a buffer"))
        return duplicate(&made, sizeof made);
    vk.DestroyBuffer(vulkan.logical, made.buffer, NULL);
    vk.FreeMemory(vulkan.logical, made.memory, NULL);
    return NULL;
}

void *vulkan_create_buffer(size_t size) {
    return create_buffer(size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

void *vulkan_create_view(void *buffer, size_t offset, size_t size) {
    const VulkanBuffer *whole = buffer;
    const VulkanBuffer view = {whole->buffer, .offset = whole->offset + offset, .size = size};
    return duplicate(&view, sizeof view);
}

void vulkan_free_buffer(void *handle) {
    VulkanBuffer *buffer = handle;
    if (buffer->memory) {
        vulkan_finish();
        vk.DestroyBuffer(vulkan.logical, buffer->buffer, NULL);
        vk.FreeMemory(vulkan.logical, buffer->memory, NULL);
    }
    free(buffer);
}

static bool has_staging(void) {
    if (!staging)
        staging = create_buffer(STAGING_BYTES, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                   VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    if (!staging || staged)
        return staged != NULL;
    return vulkan_succeeded(
        vk.MapMemory(vulkan.logical, staging->memory, 0, VK_WHOLE_SIZE, 0, &staged), "a transfer");
}

static void record_copy(const VulkanBuffer *dst, const VulkanBuffer *src, VkBufferCopy region,
                        bool stamped) {
    region.dstOffset += dst->offset;
    region.srcOffset += src->offset;
    vk.CmdCopyBuffer(command_begin("copy", stamped), src->buffer, dst->buffer, 1, &region);
    command_end();
}

static size_t next_piece(size_t left) {
    return left < STAGING_BYTES ? left : STAGING_BYTES;
}

void vulkan_write_buffer(void *buffer, size_t offset, const void *bytes, size_t size) {
    vulkan_flush();
    for (size_t done = 0; done < size && has_staging(); done += STAGING_BYTES) {
        const VkBufferCopy region = {.dstOffset = offset + done, .size = next_piece(size - done)};
        memcpy(staged, (const char *)bytes + done, region.size);
        record_copy(buffer, staging, region, false);
        vulkan_finish();
    }
}

void vulkan_read_buffer(void *buffer, size_t offset, void *bytes, size_t size) {
    for (size_t done = 0; done < size && has_staging(); done += STAGING_BYTES) {
        const VkBufferCopy region = {.srcOffset = offset + done, .size = next_piece(size - done)};
        record_copy(staging, buffer, region, false);
        vulkan_finish();
        memcpy((char *)bytes + done, staged, region.size);
    }
}

void vulkan_copy_buffer(void *dst, void *src, size_t size, bool stamped) {
    record_copy(dst, src, (VkBufferCopy){.size = size}, stamped);
}
