#include "worker/device/vulkan/features.h"

#include "core/vulkan_features.h"
#include "worker/problem.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>

// Every extension's struct of features has this form, and no more flags.
typedef struct {
    VkStructureType type;
    void *next;
    VkBool32 flags[16];
} Flags;

static VkPhysicalDeviceFeatures2 core = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
static Flags found[VULKAN_EXTENSION_COUNT];
static VkSubgroupFeatureFlags subgroup_operations;
static VkPhysicalDeviceFloatControlsProperties float_controls = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};

// Those that SPIR-V's older headers lack.
enum { BFLOAT_TYPE = 5116, BFLOAT_DOT, BFLOAT_MATRIX };
enum { DOT_OF_ALL = 6016, DOT_OF_BYTES, DOT_OF_PACKED_BYTES, DOT, MATRIX = 6022 };
enum {
    MATRIX_REDUCTIONS = 5430,
    MATRIX_CONVERSIONS,
    MATRIX_ELEMENTS,
    MATRIX_TENSORS,
    MATRIX_BLOCKS
};
enum { TENSOR_ADDRESSING = 5439 };
enum { F32_ATOMIC_SUM = 6033, F64_ATOMIC_SUM };

#define CORE(feature) #feature, &core.features.feature
#define CONTROL(mode)                                                                     \
    {                                                                                     \
        SpvExecutionMode##mode, #mode, {                                                  \
            &float_controls.shader##mode##Float16, &float_controls.shader##mode##Float32, \
                &float_controls.shader##mode##Float64                                     \
        }                                                                                 \
    }

static const struct {
    uint32_t mode;
    const char *name;
    const VkBool32 *by_width[3];
} CONTROLS[] = {CONTROL(DenormPreserve), CONTROL(DenormFlushToZero),
                CONTROL(SignedZeroInfNanPreserve), CONTROL(RoundingModeRTE),
                CONTROL(RoundingModeRTZ)};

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
    {MATRIX_REDUCTIONS, "cooperativeMatrixReductions", &found[GROUP_MATRICES].flags[2]},
    {MATRIX_CONVERSIONS, "cooperativeMatrixConversions", &found[GROUP_MATRICES].flags[3]},
    {MATRIX_ELEMENTS, "cooperativeMatrixPerElementOperations", &found[GROUP_MATRICES].flags[4]},
    {MATRIX_TENSORS, "cooperativeMatrixTensorAddressing", &found[GROUP_MATRICES].flags[5]},
    {TENSOR_ADDRESSING, "cooperativeMatrixTensorAddressing", &found[GROUP_MATRICES].flags[5]},
    {MATRIX_BLOCKS, "cooperativeMatrixBlockLoads", &found[GROUP_MATRICES].flags[6]},
    {BFLOAT_TYPE, "shaderBFloat16Type", &found[BFLOAT].flags[0]},
    {BFLOAT_DOT, "shaderBFloat16DotProduct", &found[BFLOAT].flags[1]},
    {BFLOAT_MATRIX, "shaderBFloat16CooperativeMatrix", &found[BFLOAT].flags[2]},
    // features_allow_mode() checks these, for the width that a shader names.
    {SpvCapabilityDenormPreserve},
    {SpvCapabilityDenormFlushToZero},
    {SpvCapabilitySignedZeroInfNanPreserve},
    {SpvCapabilityRoundingModeRTE},
    {SpvCapabilityRoundingModeRTZ},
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

static bool has_extension(VulkanExtension extension) {
    return find_word(vulkan.device->extensions, VULKAN_EXTENSIONS[extension].name) >= 0;
}

static void read_properties(void) {
    VkPhysicalDeviceSubgroupProperties subgroups = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
        has_extension(FLOAT_CONTROLS) ? &float_controls : NULL};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};
    vk.GetPhysicalDeviceProperties2(vulkan.physical, &all);
    subgroup_operations = subgroups.supportedOperations;
    for (int i = 0; i < SUBGROUP_FEATURE_COUNT; i++)
        if (subgroup_operations >> i & 1)
            text_append(&vulkan.device->extensions, " ", "%s", SUBGROUP_FEATURES[i]);
}

void features_ask(VkDeviceCreateInfo *wanted) {
    static const char *names[VULKAN_EXTENSION_COUNT];
    vulkan.device->extensions = list_extensions(vulkan.physical);
    for (VulkanExtension extension = 0; extension < VULKAN_EXTENSION_COUNT; extension++) {
        if (!has_extension(extension))
            continue;
        names[wanted->enabledExtensionCount++] = VULKAN_EXTENSIONS[extension].name;
        if (!VULKAN_EXTENSIONS[extension].structure_type)
            continue;
        found[extension] =
            (Flags){(VkStructureType)VULKAN_EXTENSIONS[extension].structure_type, core.pNext};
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
        problem_report(STATUS_SKIPPED, "the device lacks %s", SUBGROUP_FEATURES[operation]);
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

bool features_allow_mode(uint32_t mode, uint32_t bits) {
    for (int i = 0; i < ASSAY_COUNT(CONTROLS); i++) {
        if (CONTROLS[i].mode != mode || *CONTROLS[i].by_width[(bits > 16) + (bits > 32)])
            continue;
        problem_report(STATUS_SKIPPED, "the device lacks shader%sFloat%u", CONTROLS[i].name, bits);
        return false;
    }
    return true;
}

bool features_can_keep_infinities(void) {
    return float_controls.shaderSignedZeroInfNanPreserveFloat32;
}

bool features_have_statistics(void) {
    return found[PIPELINE_STATISTICS].flags[0];
}
