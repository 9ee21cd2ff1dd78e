#include "worker/device/vulkan/matrices.h"

#include "core/vulkan_features.h"
#include "worker/device/vulkan/compiler.h"

#include <stdlib.h>

enum { SIDE = 16, SUBGROUP = 32 };

// These have the values of Vulkan's registry, since older headers lack them.
enum { PRODUCT_STRUCTURE = 1000506001, SUBGROUP_SCOPE = 3 };
enum { FLOAT_16 = 0, FLOAT_32 = 1, BFLOAT_16 = 1000141000 };

// VkCooperativeMatrixPropertiesKHR.
typedef struct {
    VkStructureType type;
    void *next;
    uint32_t m, n, k;
    int a_type, b_type, c_type, result_type;
    VkBool32 saturates;
    int scope;
} Product;

typedef VkResult(VKAPI_PTR *ListProducts)(VkPhysicalDevice physical, uint32_t *count, Product *all);

// In the order of MATRIX_FEATURES.
static const struct {
    int type;
    const char *extension; // of GLSL
} FACTORS[MATRIX_FEATURE_COUNT] = {{FLOAT_16, "GL_KHR_cooperative_matrix"},
                                   {BFLOAT_16, "GL_EXT_bfloat16"}};

static bool has_product(int type) {
    const ListProducts list = (ListProducts)vk.GetInstanceProcAddr(
        vulkan.instance, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
    uint32_t count = 0;
    if (!list || list(vulkan.physical, &count, NULL) != VK_SUCCESS)
        return false;
    Product *all = allocate(count + 1, sizeof *all);
    for (uint32_t i = 0; i < count; i++)
        all[i].type = (VkStructureType)PRODUCT_STRUCTURE;
    list(vulkan.physical, &count, all);
    bool is_there = false;
    for (const Product *at = all; at < all + count; at++)
        is_there |= at->m == SIDE && at->n == SIDE && at->k == SIDE && at->a_type == type &&
                    at->b_type == type && at->c_type == FLOAT_32 && at->result_type == FLOAT_32 &&
                    at->scope == SUBGROUP_SCOPE;
    free(all);
    return is_there;
}

static bool compiler_knows(const char *extension) {
    char *text = text_format("#version 450\n#extension %s : require\nvoid main() {}\n", extension);
    const Compiled compiled = glslang_compile(text, NULL, 1);
    const bool knows = compiled.bytes != NULL;
    free(compiled.bytes);
    free(compiled.log);
    free(text);
    return knows;
}

static uint32_t subgroup_size(void) {
    VkPhysicalDeviceSubgroupProperties subgroups = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};
    vk.GetPhysicalDeviceProperties2(vulkan.physical, &all);
    return subgroups.subgroupSize;
}

void matrices_add_features(void) {
    char **extensions = &vulkan.device->extensions;
    if (find_word(*extensions, VULKAN_EXTENSIONS[MATRICES].name) < 0 || subgroup_size() != SUBGROUP)
        return;
    for (int i = 0; i < MATRIX_FEATURE_COUNT; i++)
        if (has_product(FACTORS[i].type) && compiler_knows(FACTORS[i].extension))
            text_append(extensions, " ", "%s", MATRIX_FEATURES[i]);
}
