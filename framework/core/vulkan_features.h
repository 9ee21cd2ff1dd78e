// The features that a Vulkan kernel may name. A worker turns on those that its device has.
#ifndef ASSAY_CORE_VULKAN_FEATURES_H
#define ASSAY_CORE_VULKAN_FEATURES_H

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
    GROUP_MATRICES,
    BFLOAT,
    FLOAT_CONTROLS,
    DEBUG_INFORMATION,
    PIPELINE_STATISTICS,
    VULKAN_EXTENSION_COUNT,
} VulkanExtension;

typedef struct {
    const char *name;
    int structure_type; // of its struct of features; or 0
} VulkanExtensionInfo;

extern const VulkanExtensionInfo VULKAN_EXTENSIONS[VULKAN_EXTENSION_COUNT];

// Vulkan has no extension for an operation on subgroups, so each goes by GLSL's. They are in the
// order of their bits, and of their capabilities in SPIR-V.
enum { SUBGROUP_FEATURE_COUNT = 8 };
extern const char *const SUBGROUP_FEATURES[SUBGROUP_FEATURE_COUNT];

// Each says that subgroups have 32 invocations, that they multiply cooperative matrices of 16x16 of
// that type into F32 sums, and that glslang can compile this.
enum { MATRIX_FEATURE_COUNT = 2 };
extern const char *const MATRIX_FEATURES[MATRIX_FEATURE_COUNT];

// All of those, parted by spaces. To be freed.
char *vulkan_feature_names(void);

#endif
