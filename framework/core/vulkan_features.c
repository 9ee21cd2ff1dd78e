#include "core/vulkan_features.h"

#include "core/base.h"

// The numbers are those of Vulkan's registry. Headers that are too old to name one must not cost a
// device that feature.
const VulkanExtensionInfo VULKAN_EXTENSIONS[VULKAN_EXTENSION_COUNT] = {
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
    [GROUP_MATRICES] = {"VK_NV_cooperative_matrix2", 1000593000},
    [BFLOAT] = {"VK_KHR_shader_bfloat16", 1000141000},
    [FLOAT_CONTROLS] = {"VK_KHR_shader_float_controls"},
    [DEBUG_INFORMATION] = {"VK_KHR_shader_non_semantic_info"},
    [PIPELINE_STATISTICS] = {"VK_KHR_pipeline_executable_properties", 1000269000},
};

const char *const SUBGROUP_FEATURES[SUBGROUP_FEATURE_COUNT] = {
    "GL_KHR_shader_subgroup_basic",      "GL_KHR_shader_subgroup_vote",
    "GL_KHR_shader_subgroup_arithmetic", "GL_KHR_shader_subgroup_ballot",
    "GL_KHR_shader_subgroup_shuffle",    "GL_KHR_shader_subgroup_shuffle_relative",
    "GL_KHR_shader_subgroup_clustered",  "GL_KHR_shader_subgroup_quad",
};

const char *const MATRIX_FEATURES[MATRIX_FEATURE_COUNT] = {"f16_matrices", "bf16_matrices"};

char *vulkan_feature_names(void) {
    char *names = NULL;
    for (int i = 0; i < VULKAN_EXTENSION_COUNT; i++)
        text_append(&names, " ", "%s", VULKAN_EXTENSIONS[i].name);
    for (int i = 0; i < SUBGROUP_FEATURE_COUNT; i++)
        text_append(&names, " ", "%s", SUBGROUP_FEATURES[i]);
    for (int i = 0; i < MATRIX_FEATURE_COUNT; i++)
        text_append(&names, " ", "%s", MATRIX_FEATURES[i]);
    return names;
}
