// What a shader declares for its caller to give: buffers, images, samplers and push constants.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_RESOURCES_H
#define ASSAY_WORKER_DEVICE_VULKAN_RESOURCES_H

#include "worker/device/glsl/shader_images.h"
#include "worker/device/vulkan/context.h"
#include "worker/device/vulkan/spirv.h"

typedef struct {
    VkDescriptorType type;
    int binding;            // it counts on through the sets
    const char *name;       // of the variable; or NULL
    const char *block_name; // or NULL
    uint32_t block;         // the type of a buffer
    ShaderImage image;
    bool needs_descriptor; // it is the first at its binding that the entry point uses
    size_t length_unit;    // if the shader asks for its length, the bytes that it is rounded up to
} Resource;

typedef struct {
    Resource *all;
    int count;
    uint32_t push_block; // its type, or 0
} Resources;

// Returns why Assay cannot give the shader what it uses, to be freed; or NULL. `all` is to be freed
// too.
char *resources_read(Resources *resources, const Spirv *spirv);

// Such as "the storage buffer Src at binding 0". To be freed.
char *resource_describe(const Resource *resource);

// Such as "0", or "1/0" in another set. To be freed.
char *binding_name(int binding);

#endif
