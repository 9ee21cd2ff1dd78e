#include "worker/device/vulkan/shaders.h"

#include "worker/device/device_limits.h"
#include "worker/device/glsl/loop_probe.h"
#include "worker/device/glsl/text.h"
#include "worker/device/vulkan/compiler.h"
#include "worker/device/vulkan/features.h"
#include "worker/device/vulkan/spirv_probe.h"
#include "worker/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool vulkan_has_compiler;

static Program read_module(const Launch *launch, const void *bytes, size_t size) {
    Shader *shader = allocate(1, sizeof *shader);
    shader->fault = spirv_read(&shader->spirv, bytes, size, launch->given ? launch->entry : "main");
    if (!shader->fault)
        shader->fault = resources_read(&shader->resources, &shader->spirv);
    return (Program){.handle = shader};
}

// Fewer drivers take the SPIR-V of Vulkan 1.3, so only a shader that needs it gets it.
static unsigned choose_target(const char *text) {
    const int wanted = strstr(text, "GL_NV_cooperative_matrix2") ? 3 : 2;
    return (unsigned)assay_min((int)vulkan.minor_version, wanted);
}

static Program compile(const Launch *launch, const char *text) {
    const Compiled compiled = glslang_compile(text, launch->flags, choose_target(text));
    if (!compiled.bytes)
        return (Program){.log = compiled.log};
    const Program program = read_module(launch, compiled.bytes, compiled.size);
    free(compiled.bytes);
    free(compiled.log);
    return program;
}

static bool has_room_for_probe(const Resources *resources) {
    int buffers = 0;
    for (const Resource *at = resources->all; at < resources->all + resources->count; at++) {
        if (at->binding == LOOP_PROBE_BINDING)
            return false;
        buffers += at->needs_descriptor && at->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    }
    return buffers < vulkan.device->limits[LIMIT_STORAGE_BLOCKS];
}

// Compiled code travels with a NUL after it.
static Program read_ready_module(const Launch *launch) {
    const Program plain = read_module(launch, launch->source, launch->binary_size - 1);
    Shader *shader = plain.handle;
    if (!vulkan.device->cut_loops || shader->fault || !has_room_for_probe(&shader->resources))
        return plain;
    const SpirvWords probed = spirv_with_probe(&shader->spirv);
    spirv_free(&shader->spirv);
    free(shader->resources.all);
    free(shader);
    const Program program =
        read_module(launch, probed.words, (size_t)probed.count * sizeof *probed.words);
    free(probed.words);
    return program;
}

static Program build(const Launch *launch) {
    return launch->binary_size ? read_ready_module(launch)
                               : glsl_build(vulkan.device, launch, compile);
}

static bool has_features_for(const Spirv *spirv) {
    if (spirv_least_vulkan(spirv) > vulkan.minor_version) {
        problem_report(STATUS_SKIPPED, "its SPIR-V needs Vulkan 1.%u, and the device has 1.%u",
                       spirv_least_vulkan(spirv), vulkan.minor_version);
        return false;
    }
    bool is_allowed = true;
    for (Instruction at = spirv->first; at < spirv->end && is_allowed; at += spirv_length(at)) {
        if (spirv_opcode(at) == SpvOpCapability)
            is_allowed = features_allow(spirv_operand(at, 1));
        else if (spirv_opcode(at) == SpvOpExecutionMode)
            is_allowed = features_allow_mode(spirv_operand(at, 2), spirv_operand(at, 3));
    }
    return is_allowed;
}

static int block_bytes(const Shader *shader, uint32_t block) {
    return (int)fmin(spirv_type_bytes(&(Specialised){&shader->spirv}, block), 1 << 30);
}

static bool has_room_for(Shader *shader) {
    static const Limit LIMITS[] = {
        [VK_DESCRIPTOR_TYPE_SAMPLER] = LIMIT_SAMPLERS,
        [VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] = LIMIT_SAMPLERS,
        [VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] = LIMIT_TEXTURE_UNITS,
        [VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] = LIMIT_IMAGES,
        [VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] = LIMIT_TEXTURE_UNITS,
        [VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] = LIMIT_IMAGES,
        [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] = LIMIT_CONSTANT_BUFFERS,
        [VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] = LIMIT_STORAGE_BLOCKS,
    };
    const Resources *resources = &shader->resources;
    shader->push_bytes = (uint32_t)assay_round_up(block_bytes(shader, resources->push_block), 4);
    int64_t needs[LIMIT_COUNT] = {[LIMIT_PUSH_BYTES] = shader->push_bytes};
    for (const Resource *at = resources->all; at < resources->all + resources->count; at++) {
        if (!at->needs_descriptor)
            continue;
        if (at->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
            needs[LIMIT_CONSTANT_BYTES] =
                assay_max((int)needs[LIMIT_CONSTANT_BYTES], block_bytes(shader, at->block));
        needs[LIMITS[at->type]]++;
        needs[LIMIT_TEXTURE_UNITS] += at->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        shader->set_count =
            (uint32_t)assay_max((int)shader->set_count, at->binding / BINDINGS_IN_A_SET + 1);
    }
    needs[LIMIT_DESCRIPTOR_SETS] = shader->set_count;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (!limit_allows(vulkan.device, limit, needs[limit]))
            return false;
    return true;
}

static bool make_set_layout(Shader *shader, uint32_t set) {
    const Resources *resources = &shader->resources;
    VkDescriptorSetLayoutBinding *bindings = allocate((size_t)resources->count, sizeof *bindings);
    VkDescriptorSetLayoutCreateInfo wanted = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .pBindings = bindings};
    for (const Resource *at = resources->all; at < resources->all + resources->count; at++)
        if (at->needs_descriptor && (uint32_t)at->binding / BINDINGS_IN_A_SET == set)
            bindings[wanted.bindingCount++] =
                (VkDescriptorSetLayoutBinding){(uint32_t)at->binding % BINDINGS_IN_A_SET, at->type,
                                               1, VK_SHADER_STAGE_COMPUTE_BIT};
    const VkResult result =
        vk.CreateDescriptorSetLayout(vulkan.logical, &wanted, NULL, &shader->sets[set]);
    free(bindings);
    return vulkan_succeeded(result, "the shader's bindings");
}

static bool make_objects(Shader *shader) {
    for (uint32_t set = 0; set < shader->set_count; set++)
        if (!make_set_layout(shader, set))
            return false;
    const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, shader->push_bytes};
    const VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = shader->set_count,
        .pSetLayouts = shader->sets, .pushConstantRangeCount = shader->push_bytes > 0,
        .pPushConstantRanges = &push};
    const Spirv *spirv = &shader->spirv;
    const VkShaderModuleCreateInfo code = {
        VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = (size_t)(spirv->end - spirv->words) * sizeof(uint32_t), .pCode = spirv->words};
    VkShaderModule module;
    if (!vulkan_succeeded(vk.CreatePipelineLayout(vulkan.logical, &layout, NULL, &shader->layout),
                          "the shader's bindings") ||
        !vulkan_succeeded(vk.CreateShaderModule(vulkan.logical, &code, NULL, &module),
                          "the shader"))
        return false;
    // What a validation layer has found must be found again for the next case.
    shader->module = problem_pending() ? VK_NULL_HANDLE : module;
    return shader->module != VK_NULL_HANDLE;
}

Shader *shader_of(const Launch *launch) {
    if (!launch->binary_size && !vulkan_has_compiler) {
        problem_report(STATUS_SKIPPED, "its GLSL needs %s, which is not installed", GLSLANG);
        return NULL;
    }
    Shader *shader = device_program(vulkan.device, launch, build);
    if (!shader || shader->module)
        return shader;
    if (shader->fault) {
        problem_report(launch_fault(launch), "%s: %s: %s", launch->entry_origin, launch->file_name,
                       shader->fault);
        return NULL;
    }
    return has_features_for(&shader->spirv) && has_room_for(shader) && make_objects(shader) ? shader
                                                                                            : NULL;
}
