#include "worker/device/vulkan/descriptors.h"

#include "core/tensor.h"
#include "worker/device/glsl/loop_probe.h"
#include "worker/device/vulkan/images.h"
#include "worker/device/vulkan/memory.h"
#include "worker/problem.h"

#include <stdlib.h>

enum { LEAST_BUFFER_BYTES = 16 };

// One descriptor as it is worked out.
typedef struct {
    const Resource *resource;
    const char *title;
    int place; // of its argument, or -1
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
    VkBufferView texels;
} Descriptor;

// A launch plan's buffers are numbered as GLES numbers them.
static int find_planned_arg(const Launch *launch, int binding) {
    for (int i = 0, tensors = 0; i < launch->arg_count; i++) {
        const AssayArg *arg = &launch->args[i];
        if (!arg_is_tensor(arg) && arg->kind != ASSAY_ARG_BUFFER)
            continue;
        const int own = launch->dialect ? tensors++ : arg->binding ? arg->binding - 1 : i;
        if (own == binding)
            return i;
    }
    return -1;
}

static bool is_for(const BoundArg *bound, const Resource *resource) {
    if (bound->destination != TO_DESCRIPTOR)
        return false;
    if (!bound->uniform)
        return bound->binding - 1 == resource->binding;
    return text_equal(bound->uniform, resource->name) ||
           text_equal(bound->uniform, resource->block_name);
}

// Takes the argument that has the binding, or the name of anything that is declared there.
static int take_arg(Supply *supply, const Resources *resources, const Descriptor *descriptor) {
    const Launch *launch = supply->launch;
    const int binding = descriptor->resource->binding;
    if (!launch->given)
        return find_planned_arg(launch, binding);
    int place = -1;
    for (int i = 0; i < launch->arg_count; i++) {
        for (const Resource *at = resources->all; at < resources->all + resources->count; at++) {
            if (at->binding != binding || !is_for(launch->given[i].bound, at) || place == i)
                continue;
            if (place >= 0)
                problem_report(STATUS_BAD_INPUT, "%s: %s is given twice",
                               launch->given[i].bound->origin, descriptor->title);
            supply->is_taken[place = i] = true;
        }
    }
    return place;
}

static void refuse(const Launch *launch, const Descriptor *descriptor, const char *wanted) {
    if (descriptor->place >= 0 && launch->given)
        problem_report(STATUS_BAD_INPUT, "%s: %s takes %s",
                       launch->given[descriptor->place].bound->origin, descriptor->title, wanted);
    else
        problem_report(launch_fault(launch), "%s: %s is not given; it takes %s",
                       launch->args_origin, descriptor->title, wanted);
}

static void point_at(Descriptor *descriptor, const VulkanBuffer *buffer, VkDeviceSize size) {
    const VkDeviceSize most = descriptor->resource->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                  ? vulkan.limits.maxUniformBufferRange
                                  : vulkan.limits.maxStorageBufferRange;
    if (buffer)
        descriptor->buffer =
            (VkDescriptorBufferInfo){buffer->buffer, buffer->offset, size < most ? size : most};
}

// Takes the block's bytes.
static void give_numbers(Descriptors *descriptors, Descriptor *descriptor, BlockBytes block) {
    const size_t size = block.size > 0 ? block.size : LEAST_BUFFER_BYTES;
    if (descriptor->resource->needs_descriptor && !problem_pending()) {
        VulkanBuffer *buffer = vulkan_create_buffer(size);
        if (buffer) {
            APPEND(descriptors->own, descriptors->own_count, buffer);
            vulkan_write_buffer(buffer, 0, block.bytes, block.size);
        }
        point_at(descriptor, buffer, size);
    }
    free(block.bytes);
}

// Vulkan has no null descriptor, so an absent tensor gets a few bytes that mean nothing.
static void give_tensor(Descriptor *descriptor, const AssayTensor *tensor) {
    static VulkanBuffer *nothing;
    const VulkanBuffer *buffer = tensor ? tensor->buffer : NULL;
    if (!buffer) {
        nothing = nothing ? nothing : vulkan_create_buffer(LEAST_BUFFER_BYTES);
        point_at(descriptor, nothing, LEAST_BUFFER_BYTES);
        return;
    }
    // A shader that asks for a buffer's length must not find the canaries counted in it.
    const size_t length = tensor_byte_offset(tensor) + tensor_span(tensor);
    const size_t unit = descriptor->resource->length_unit;
    const size_t whole_units = unit ? (length + unit - 1) / unit * unit : buffer->size;
    point_at(descriptor, buffer, whole_units < buffer->size ? whole_units : buffer->size);
}

static void give_buffer(Descriptors *descriptors, Descriptor *descriptor, Supply *supply) {
    const Launch *launch = supply->launch;
    const Resource *resource = descriptor->resource;
    const int place = descriptor->place;
    const AssayArg *arg = place >= 0 ? &launch->args[place] : NULL;
    const bool is_sampler =
        arg && launch->given && launch->given[place].bound->passing == PASS_SAMPLER;
    if (text_equal(resource->block_name, LOOP_PROBE_COUNTER))
        point_at(descriptor, vulkan.device->cut_loops, sizeof(uint32_t));
    else if (arg && arg->kind == ASSAY_ARG_NUMBERS)
        give_numbers(descriptors, descriptor,
                     block_from_argument(supply, resource->block, descriptor->title, place));
    else if (arg && arg->kind != ASSAY_ARG_IMAGE && !is_sampler)
        give_tensor(descriptor, arg->tensor);
    else if (!arg && (launch->dialect || block_is_named(supply, resource->block)))
        give_numbers(descriptors, descriptor,
                     block_from_launch(supply, resource->block, descriptor->title, TO_DESCRIPTOR));
    else if (resource->needs_descriptor)
        refuse(launch, descriptor, "a tensor, memory or numbers");
}

static void give_sampler(Descriptor *descriptor, const Launch *launch) {
    const BoundArg *bound =
        launch->given && descriptor->place >= 0 ? launch->given[descriptor->place].bound : NULL;
    if (bound && bound->passing == PASS_SAMPLER)
        descriptor->image.sampler = vulkan_sampler(bound->sampler);
    else
        refuse(launch, descriptor, "a sampler, as in sampler(clamp linear)");
}

static void give_image(Descriptor *descriptor, const Launch *launch) {
    static const VkFormatFeatureFlags USES[] = {
        [VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT,
        [VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT,
        [VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] = VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT,
        [VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] = VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT,
        [VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] = VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT,
    };
    const Resource *resource = descriptor->resource;
    if (descriptor->place < 0) {
        refuse(launch, descriptor, "an image, as in image(src)");
        return;
    }
    if (!shader_image_is_given(launch, descriptor->place, &resource->image))
        return;
    const Image *image = shader_image_take(launch, descriptor->place, &resource->image);
    const Sampler sampler = launch->given[descriptor->place].bound->sampler;
    const VkFormatFeatureFlags filter =
        sampler.is_linear ? VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT : 0;
    if (!image || !vulkan_image_allows(&image->form, USES[resource->type] | filter))
        return;
    const VulkanImage *handle = image->handle;
    descriptor->texels = handle->texels;
    descriptor->image =
        (VkDescriptorImageInfo){VK_NULL_HANDLE, handle->view, VK_IMAGE_LAYOUT_GENERAL};
    if (resource->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
        descriptor->image.sampler = vulkan_sampler(sampler);
}

static void write_descriptor(const Descriptors *descriptors, const Descriptor *descriptor) {
    const Resource *resource = descriptor->resource;
    const VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = descriptors->sets[resource->binding / BINDINGS_IN_A_SET],
        .dstBinding = (uint32_t)resource->binding % BINDINGS_IN_A_SET,
        .descriptorCount = 1,
        .descriptorType = resource->type,
        .pImageInfo = &descriptor->image,
        .pBufferInfo = &descriptor->buffer,
        .pTexelBufferView = &descriptor->texels};
    vk.UpdateDescriptorSets(vulkan.logical, 1, &write, 0, NULL);
}

// What the entry point does not use still takes its argument, so that this is no mistake.
static void give(Descriptors *descriptors, const Shader *shader, const Resource *resource,
                 Supply *supply) {
    char *title = resource_describe(resource);
    Descriptor descriptor = {resource, title};
    descriptor.place = take_arg(supply, &shader->resources, &descriptor);
    if (resource->block && (resource->needs_descriptor || descriptor.place < 0))
        give_buffer(descriptors, &descriptor, supply);
    else if (resource->needs_descriptor && resource->type == VK_DESCRIPTOR_TYPE_SAMPLER)
        give_sampler(&descriptor, supply->launch);
    else if (resource->needs_descriptor)
        give_image(&descriptor, supply->launch);
    if (resource->needs_descriptor && !problem_pending())
        write_descriptor(descriptors, &descriptor);
    free(title);
}

static void allocate_sets(Descriptors *descriptors, const Shader *shader) {
    const Resources *resources = &shader->resources;
    VkDescriptorPoolSize *sizes = allocate((size_t)resources->count, sizeof *sizes);
    for (int i = 0; i < resources->count; i++)
        sizes[i] = (VkDescriptorPoolSize){resources->all[i].type, 1};
    const VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = shader->set_count,
        .poolSizeCount = (uint32_t)resources->count, .pPoolSizes = sizes};
    VkResult result = vk.CreateDescriptorPool(vulkan.logical, &pool, NULL, &descriptors->pool);
    free(sizes);
    const VkDescriptorSetAllocateInfo sets = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = descriptors->pool,
        .descriptorSetCount = shader->set_count, .pSetLayouts = shader->sets};
    if (result == VK_SUCCESS)
        result = vk.AllocateDescriptorSets(vulkan.logical, &sets, descriptors->sets);
    vulkan_succeeded(result, "the shader's bindings");
}

Descriptors descriptors_make(const Shader *shader, Supply *supply) {
    Descriptors descriptors = {0};
    if (shader->set_count > 0)
        allocate_sets(&descriptors, shader);
    for (int i = 0; i < shader->resources.count && !problem_pending(); i++)
        give(&descriptors, shader, &shader->resources.all[i], supply);
    return descriptors;
}

void descriptors_free(const Descriptors *descriptors) {
    vk.DestroyDescriptorPool(vulkan.logical, descriptors->pool, NULL);
    for (int i = 0; i < descriptors->own_count; i++)
        vulkan_free_buffer(descriptors->own[i]);
    free(descriptors->own);
}
