#include "worker/device/vulkan/statistics.h"

#include "worker/device/description.h"
#include "worker/device/vulkan/features.h"

#include <stdlib.h>
#include <string.h>

#define FIND(name) ((PFN_##name)vk.GetInstanceProcAddr(vulkan.instance, #name))

static double value_of(const VkPipelineExecutableStatisticKHR *statistic) {
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return statistic->value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return (double)statistic->value.i64;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        // NVIDIA's driver 580 adds 2^36 to the bytes of local memory.
        return strstr(vulkan.device->vendor, "NVIDIA") ? (uint32_t)statistic->value.u64
                                                       : (double)statistic->value.u64;
    default:
        return statistic->value.f64;
    }
}

static void describe_executable(VkPipeline pipeline, uint32_t index, const char *prefix,
                                char **description) {
    const VkPipelineExecutableInfoKHR executable = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                                    NULL, pipeline, index};
    uint32_t count = 0;
    FIND(vkGetPipelineExecutableStatisticsKHR)(vulkan.logical, &executable, &count, NULL);
    VkPipelineExecutableStatisticKHR *all = allocate(count + 1, sizeof *all);
    for (uint32_t i = 0; i < count; i++)
        all[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    if (FIND(vkGetPipelineExecutableStatisticsKHR)(vulkan.logical, &executable, &count, all) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        char *name = text_format("%s%s", prefix, all[i].name);
        describe_number(description, name, value_of(&all[i]));
        free(name);
    }
    free(all);
}

void statistics_describe(VkPipeline pipeline, char **description) {
    enum { MOST_EXECUTABLES = 8 };
    if (!features_have_statistics())
        return;
    const VkPipelineInfoKHR whole = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, NULL, pipeline};
    VkPipelineExecutablePropertiesKHR all[MOST_EXECUTABLES] = {0};
    uint32_t count = MOST_EXECUTABLES;
    for (uint32_t i = 0; i < count; i++)
        all[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
    if (FIND(vkGetPipelineExecutablePropertiesKHR)(vulkan.logical, &whole, &count, all) < 0)
        return;
    // A driver may compile a shader for several widths of subgroup.
    for (uint32_t i = 0; i < count; i++) {
        char *prefix = count > 1 ? text_format("%s: ", all[i].name) : text_copy("");
        describe_executable(pipeline, i, prefix, description);
        free(prefix);
    }
    if (count == 1 && all->subgroupSize > 0)
        describe_number(description, FACT_GROUP_MULTIPLE, all->subgroupSize);
}
