#include "worker/device/vulkan/features.h"

#include "worker/problem.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>

typedef enum {
    STORAGE_16,
    STORAGE_8,
    NARROW_ARITHMETIC,
    SUBGROUP_TYPES,
    SCALAR_LAYOUT,
    UNIFORM_LAYOUT,
    MEMORY_MODEL,
    VARIABLE_POINTERS,
    WIDE_ATOMICS,
    REAL_ATOMICS,
    DOT_PRODUCTS,
    GROUP_SIZE_BY_ID,
    MATRICES,
    BFLOAT,
    FLOAT_CONTROLS,
    DEBUG_INFORMATION,
    EXTENSION_COUNT,
} Extension;

// Each has a struct of features, known by the number in the specification's registry. Headers that
// are too old to name one must not cost a device that feature.
static const struct {
    const char *name;
    int structure_type; // or 0
} EXTENSIONS[EXTENSION_COUNT] = {
    [STORAGE_16] = {"VK_KHR_16bit_storage", 1000083000},
    [STORAGE_8] = {"VK_KHR_8bit_storage", 1000177000},
    [NARROW_ARITHMETIC] = {"VK_KHR_shader_float16_int8", 1000082000},
    [SUBGROUP_TYPES] = {"VK_KHR_shader_subgroup_extended_types", 1000175000},
    [SCALAR_LAYOUT] = {"VK_EXT_scalar_block_layout", 1000221000},
    [UNIFORM_LAYOUT] = {"VK_KHR_uniform_buffer_standard_layout", 1000253000},
    [MEMORY_MODEL] = {"VK_KHR_vulkan_memory_model", 1000211000},
    [VARIABLE_POINTERS] = {"VK_KHR_variable_pointers", 1000120000},
    [WIDE_ATOMICS] = {"VK_KHR_shader_atomic_int64", 1000180000},
    [REAL_ATOMICS] = {"VK_EXT_shader_atomic_float", 1000260000},
    [DOT_PRODUCTS] = {"VK_KHR_shader_integer_dot_product", 1000280000},
    [GROUP_SIZE_BY_ID] = {"VK_KHR_maintenance4", 1000413000},
    [MATRICES] = {"VK_KHR_cooperative_matrix", 1000506000},
    [BFLOAT] = {"VK_KHR_shader_bfloat16", 1000141000},
    [FLOAT_CONTROLS] = {"VK_KHR_shader_float_controls"},
    [DEBUG_INFORMATION] = {"VK_KHR_shader_non_semantic_info"},
};

// Every one of those structs has this form, and no more flags.
typedef struct {
    VkStructureType type;
    void *next;
    VkBool32 flags[16];
} Flags;

// In the order of their bits, and of their capabilities.
static const char *const SUBGROUP_OPERATIONS[] = {
    "basic", "vote", "arithmetic", "ballot", "shuffle", "shuffle_relative", "clustered", "quad"};

static VkPhysicalDeviceFeatures2 core = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
static Flags found[EXTENSION_COUNT];
static VkSubgroupFeatureFlags subgroup_operations;
static VkPhysicalDeviceFloatControlsProperties float_controls = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};

// Those that SPIR-V's older headers lack.
enum { BFLOAT_TYPE = 5116, BFLOAT_DOT, BFLOAT_MATRIX };
enum { DOT_OF_ALL = 6016, DOT_OF_BYTES, DOT_OF_PACKED_BYTES, DOT, MATRIX = 6022 };
enum { F32_ATOMIC_SUM = 6033, F64_ATOMIC_SUM };

#define CORE(feature) #feature, &core.features.feature
#define CONTROL(feature) #feature, &float_controls.feature

// `flag` is NULL for one that every device has.
static const struct {
    uint32_t capability;
    const char *feature;
    const VkBool32 *flag;
} CAPABILITIES[] = {
    {SpvCapabilityMatrix},
    {SpvCapabilityShader},
    {SpvCapabilitySampled1D},
    {SpvCapabilityImage1D},
    {SpvCapabilitySampledBuffer},
    {SpvCapabilityImageBuffer},
    {SpvCapabilityImageQuery},
    {SpvCapabilityStorageImageExtendedFormats},
    {SpvCapabilityFloat64, CORE(shaderFloat64)},
    {SpvCapabilityInt64, CORE(shaderInt64)},
    {SpvCapabilityInt16, CORE(shaderInt16)},
    {SpvCapabilityImageGatherExtended, CORE(shaderImageGatherExtended)},
    {SpvCapabilityStorageImageReadWithoutFormat, CORE(shaderStorageImageReadWithoutFormat)},
    {SpvCapabilityStorageImageWriteWithoutFormat, CORE(shaderStorageImageWriteWithoutFormat)},
    {SpvCapabilityStorageBuffer16BitAccess, "storageBuffer16BitAccess",
     &found[STORAGE_16].flags[0]},
    {SpvCapabilityUniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess",
     &found[STORAGE_16].flags[1]},
    {SpvCapabilityStoragePushConstant16, "storagePushConstant16", &found[STORAGE_16].flags[2]},
    {SpvCapabilityStorageBuffer8BitAccess, "storageBuffer8BitAccess", &found[STORAGE_8].flags[0]},
    {SpvCapabilityUniformAndStorageBuffer8BitAccess, "uniformAndStorageBuffer8BitAccess",
     &found[STORAGE_8].flags[1]},
    {SpvCapabilityStoragePushConstant8, "storagePushConstant8", &found[STORAGE_8].flags[2]},
    {SpvCapabilityFloat16, "shaderFloat16", &found[NARROW_ARITHMETIC].flags[0]},
    {SpvCapabilityInt8, "shaderInt8", &found[NARROW_ARITHMETIC].flags[1]},
    {SpvCapabilityVulkanMemoryModel, "vulkanMemoryModel", &found[MEMORY_MODEL].flags[0]},
    {SpvCapabilityVulkanMemoryModelDeviceScope, "vulkanMemoryModelDeviceScope",
     &found[MEMORY_MODEL].flags[1]},
    {SpvCapabilityVariablePointersStorageBuffer, "variablePointersStorageBuffer",
     &found[VARIABLE_POINTERS].flags[0]},
    {SpvCapabilityVariablePointers, "variablePointers", &found[VARIABLE_POINTERS].flags[1]},
    {SpvCapabilityInt64Atomics, "shaderBufferInt64Atomics", &found[WIDE_ATOMICS].flags[0]},
    {F32_ATOMIC_SUM, "shaderBufferFloat32AtomicAdd", &found[REAL_ATOMICS].flags[1]},
    {F64_ATOMIC_SUM, "shaderBufferFloat64AtomicAdd", &found[REAL_ATOMICS].flags[3]},
    {DOT_OF_ALL, "shaderIntegerDotProduct", &found[DOT_PRODUCTS].flags[0]},
    {DOT_OF_BYTES, "shaderIntegerDotProduct", &found[DOT_PRODUCTS].flags[0]},
    {DOT_OF_PACKED_BYTES, "shaderIntegerDotProduct", &found[DOT_PRODUCTS].flags[0]},
    {DOT, "shaderIntegerDotProduct", &found[DOT_PRODUCTS].flags[0]},
    {MATRIX, "cooperativeMatrix", &found[MATRICES].flags[0]},
    {BFLOAT_TYPE, "shaderBFloat16Type", &found[BFLOAT].flags[0]},
    {BFLOAT_DOT, "shaderBFloat16DotProduct", &found[BFLOAT].flags[1]},
    {BFLOAT_MATRIX, "shaderBFloat16CooperativeMatrix", &found[BFLOAT].flags[2]},
    // These do not say for which width, and shaders mostly want them for F16.
    {SpvCapabilityDenormPreserve, CONTROL(shaderDenormPreserveFloat16)},
    {SpvCapabilitySignedZeroInfNanPreserve, CONTROL(shaderSignedZeroInfNanPreserveFloat16)},
    {SpvCapabilityRoundingModeRTE, CONTROL(shaderRoundingModeRTEFloat16)},
    {SpvCapabilityRoundingModeRTZ, CONTROL(shaderRoundingModeRTZFloat16)},
    {SpvCapabilityDenormFlushToZero, CONTROL(shaderDenormFlushToZeroFloat32)},
};

static VkResult enumerate(VkPhysicalDevice physical, uint32_t *count, VkExtensionProperties *all) {
    return physical ? vk.EnumerateDeviceExtensionProperties(physical, NULL, count, all)
                    : vk.EnumerateInstanceExtensionProperties(NULL, count, all);
}

char *list_extensions(VkPhysicalDevice physical) {
    uint32_t count = 0;
    enumerate(physical, &count, NULL);
    VkExtensionProperties *all = allocate(count + 1, sizeof *all);
    enumerate(physical, &count, all);
    char *names = text_copy("");
    for (uint32_t i = 0; i < count; i++)
        text_append(&names, " ", "%s", all[i].extensionName);
    free(all);
    return names;
}

static bool has_extension(Extension extension) {
    return find_word(vulkan.device->extensions, EXTENSIONS[extension].name) >= 0;
}

// Vulkan has no extension for an operation on subgroups, so each goes by GLSL's.
static void read_properties(void) {
    VkPhysicalDeviceSubgroupProperties subgroups = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
        has_extension(FLOAT_CONTROLS) ? &float_controls : NULL};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};
    vk.GetPhysicalDeviceProperties2(vulkan.physical, &all);
    subgroup_operations = subgroups.supportedOperations;
    for (int i = 0; i < ASSAY_COUNT(SUBGROUP_OPERATIONS); i++)
        if (subgroup_operations >> i & 1)
            text_append(&vulkan.device->extensions, " ", "GL_KHR_shader_subgroup_%s",
                        SUBGROUP_OPERATIONS[i]);
}

void features_ask(VkDeviceCreateInfo *wanted) {
    static const char *names[EXTENSION_COUNT];
    vulkan.device->extensions = list_extensions(vulkan.physical);
    for (Extension extension = 0; extension < EXTENSION_COUNT; extension++) {
        if (!has_extension(extension))
            continue;
        names[wanted->enabledExtensionCount++] = EXTENSIONS[extension].name;
        if (!EXTENSIONS[extension].structure_type)
            continue;
        found[extension] =
            (Flags){(VkStructureType)EXTENSIONS[extension].structure_type, core.pNext};
        core.pNext = &found[extension];
    }
    vk.GetPhysicalDeviceFeatures2(vulkan.physical, &core);
    // These would slow every access, and hide a kernel's faults.
    core.features.robustBufferAccess = found[MATRICES].flags[1] = VK_FALSE;
    wanted->ppEnabledExtensionNames = names;
    wanted->pNext = &core;
    read_properties();
}

static bool allows_subgroup_operation(uint32_t operation) {
    const bool is_there = subgroup_operations >> operation & 1;
    if (!is_there)
        problem_report(STATUS_SKIPPED, "the device lacks GL_KHR_shader_subgroup_%s",
                       SUBGROUP_OPERATIONS[operation]);
    return is_there;
}

bool features_allow(uint32_t capability) {
    if (capability >= SpvCapabilityGroupNonUniform &&
        capability <= SpvCapabilityGroupNonUniformQuad)
        return allows_subgroup_operation(capability - SpvCapabilityGroupNonUniform);
    for (int i = 0; i < ASSAY_COUNT(CAPABILITIES); i++) {
        if (CAPABILITIES[i].capability != capability)
            continue;
        const bool is_there = !CAPABILITIES[i].flag || *CAPABILITIES[i].flag;
        if (!is_there)
            problem_report(STATUS_SKIPPED, "the device lacks %s", CAPABILITIES[i].feature);
        return is_there;
    }
    problem_report(STATUS_SKIPPED, "it needs SPIR-V's capability %u, which Assay cannot turn on",
                   capability);
    return false;
}
