#include "worker/device/vulkan/resources.h"

#include "worker/device/vulkan/spirv_sizes.h"

#include <stdlib.h>

// GLSL's names, in the order of SpvImageFormat.
static const char IMAGE_FORMATS[] =
    "unknown rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 "
    "rgb10_a2 rg16 rg8 r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i "
    "rgba8i r32i rg32i rg16i rg8i r16i r8i rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui "
    "rg16ui rg8ui r16ui r8ui";

// The operands of OpTypeImage.
enum { TEXEL_TYPE = 2, DIMENSIONS, IS_ARRAYED = 5, IS_MULTISAMPLED, USE, FORMAT };
enum { USE_AS_STORAGE = 2 };

char *binding_name(int binding) {
    if (binding < BINDINGS_IN_A_SET)
        return text_format("%d", binding);
    return text_format("%d/%d", binding / BINDINGS_IN_A_SET, binding % BINDINGS_IN_A_SET);
}

char *resource_describe(const Resource *resource) {
    static const char *const KINDS[] = {
        [VK_DESCRIPTOR_TYPE_SAMPLER] = "sampler",
        [VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] = "texture",
        [VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] = "texture",
        [VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] = "image",
        [VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] = "texture",
        [VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] = "image",
        [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] = "uniform buffer",
        [VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] = "storage buffer",
    };
    char *text = text_format("the %s", KINDS[resource->type]);
    if (resource->block_name || resource->name)
        text_append(&text, " ", "%s", resource->block_name ? resource->block_name : resource->name);
    char *binding = binding_name(resource->binding);
    text_append(&text, " ", "at binding %s", binding);
    free(binding);
    return text;
}

static Formats read_format(uint32_t format) {
    const char *names = IMAGE_FORMATS;
    char name[WORD_SIZE];
    for (uint32_t i = 0; next_word(&names, name); i++)
        if (i == format)
            return formats_named(name);
    return 0;
}

// It is -1 for a kind that Assay cannot make.
static int read_image_kind(Instruction image) {
    const bool is_arrayed = spirv_operand(image, IS_ARRAYED);
    switch (spirv_operand(image, IS_MULTISAMPLED) ? SpvDimCube : spirv_operand(image, DIMENSIONS)) {
    case SpvDim1D:
        return is_arrayed ? -1 : IMAGE_1D;
    case SpvDim2D:
        return is_arrayed ? IMAGE_2D_ARRAY : IMAGE_2D;
    case SpvDim3D:
        return IMAGE_3D;
    case SpvDimBuffer:
        return IMAGE_1D_BUFFER;
    default:
        return -1;
    }
}

static bool read_image(Resource *resource, const Spirv *spirv, uint32_t variable) {
    Instruction type = spirv_definition(spirv, spirv_variable_type(spirv, variable));
    const bool has_sampler = spirv_opcode(type) == SpvOpTypeSampledImage;
    if (has_sampler)
        type = spirv_definition(spirv, spirv_operand(type, 2));
    const int kind = spirv_opcode(type) == SpvOpTypeImage ? read_image_kind(type) : -1;
    const bool is_storage = spirv_operand(type, USE) == USE_AS_STORAGE;
    const NumberType texel = spirv_number_type(spirv, spirv_operand(type, TEXEL_TYPE));
    resource->image =
        (ShaderImage){resource->name ? resource->name : "of an image", (ImageKind)kind, texel.kind,
                      read_format(spirv_operand(type, FORMAT)),
                      .is_written = is_storage && !spirv_id(spirv, variable)->is_read_only};
    if (kind == IMAGE_1D_BUFFER)
        resource->type = is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                                    : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    else
        resource->type = is_storage    ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                         : has_sampler ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                       : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    return kind >= 0 && texel.kind != ASSAY_TRUTH &&
           (resource->image.formats || spirv_operand(type, FORMAT) == SpvImageFormatUnknown);
}

// A length never counts more than the rest of a 32-bit word, which GLSL may need for narrow types.
static size_t length_unit(const Spirv *spirv, uint32_t block) {
    const Instruction members = spirv_definition(spirv, block);
    const uint32_t stride = spirv_id(spirv, members[spirv_length(members) - 1])->array_stride;
    return stride > 0 && stride < sizeof(uint32_t) ? stride : sizeof(uint32_t);
}

// Returns false if it is of a kind that Assay cannot give.
static bool read_resource(Resource *resource, const Spirv *spirv, Instruction variable) {
    const SpirvId *id = spirv_id(spirv, variable[2]);
    const uint32_t type = spirv_variable_type(spirv, variable[2]);
    if (id->set > MAX_SET || id->binding >= BINDINGS_IN_A_SET)
        return false;
    *resource =
        (Resource){VK_DESCRIPTOR_TYPE_SAMPLER, (int)(id->set * BINDINGS_IN_A_SET + id->binding),
                   id->name, .needs_descriptor = id->is_used};
    const uint32_t opcode = spirv_opcode(spirv_definition(spirv, type));
    if (opcode != SpvOpTypeStruct)
        return opcode == SpvOpTypeSampler || read_image(resource, spirv, variable[2]);
    const bool is_storage =
        variable[3] == SpvStorageClassStorageBuffer || spirv_id(spirv, type)->is_buffer_block;
    resource->type =
        is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    resource->block = type;
    resource->length_unit = id->is_measured ? length_unit(spirv, type) : 0;
    resource->block_name = spirv_id(spirv, type)->name;
    return true;
}

// A shader may declare one buffer several times, to see it in several types.
static char *add_resource(Resources *resources, Resource resource) {
    for (int i = 0; i < resources->count && resource.needs_descriptor; i++) {
        Resource *earlier = &resources->all[i];
        if (earlier->binding != resource.binding || !earlier->needs_descriptor)
            continue;
        if (earlier->type != resource.type) {
            char *fault = resource_describe(earlier);
            text_append(&fault, " ", "shares that binding with something of another kind");
            return fault;
        }
        if (resource.length_unit)
            earlier->length_unit = resource.length_unit;
        earlier->image.is_written |= resource.image.is_written;
        resource.needs_descriptor = false;
    }
    APPEND(resources->all, resources->count, resource);
    return NULL;
}

static char *read_variable(Resources *resources, const Spirv *spirv, Instruction variable) {
    const SpirvId *id = spirv_id(spirv, variable[2]);
    const uint32_t storage = variable[3];
    if (storage == SpvStorageClassPushConstant && (id->is_used || !resources->push_block))
        resources->push_block = spirv_variable_type(spirv, variable[2]);
    if (storage != SpvStorageClassUniform && storage != SpvStorageClassUniformConstant &&
        storage != SpvStorageClassStorageBuffer)
        return NULL;
    Resource resource;
    if (read_resource(&resource, spirv, variable))
        return add_resource(resources, resource);
    if (!id->is_used)
        return NULL;
    return text_format("%s at binding %u cannot be given; single buffers and samplers can, and "
                       "single images that are 1D, 2D, 3D, 2DArray or Buffer, with 1, 2 or 4 "
                       "channels of one size",
                       id->name ? id->name : "what it declares", id->binding);
}

static int by_binding(const void *a, const void *b) {
    return ((const Resource *)a)->binding - ((const Resource *)b)->binding;
}

char *resources_read(Resources *resources, const Spirv *spirv) {
    *resources = (Resources){0};
    char *fault = NULL;
    for (Instruction at = spirv->first; at < spirv->end && !fault; at += spirv_length(at))
        if (spirv_opcode(at) == SpvOpVariable && spirv_length(at) > 3)
            fault = read_variable(resources, spirv, at);
    if (resources->count > 0)
        qsort(resources->all, (size_t)resources->count, sizeof *resources->all, by_binding);
    Formats formats = 0;
    for (int i = 0; i < resources->count; i++)
        formats |= resources->all[i].image.formats;
    for (int i = 0; i < resources->count; i++)
        resources->all[i].image.of_all_images = formats;
    return fault;
}
