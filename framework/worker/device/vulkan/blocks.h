// Lays a launch's numbers out as a shader's block declares them.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_BLOCKS_H
#define ASSAY_WORKER_DEVICE_VULKAN_BLOCKS_H

#include "worker/device/device.h"
#include "worker/device/vulkan/spirv.h"

// A launch's arguments as they are handed out. One that nothing takes is a mistake.
typedef struct {
    const Spirv *spirv;
    const Launch *launch;
    bool is_taken[MAX_LAUNCH_ARGS];
} Supply;

typedef struct {
    char *bytes; // to be freed
    size_t size;
} BlockBytes;

// These report numbers that do not suit the block, whose type is given. `title` names it.

// The numbers of the argument at `place`, for the members in their order.
BlockBytes block_from_argument(Supply *supply, uint32_t block, const char *title, int place);

// Those of all the arguments for that destination: by the members' names, or in their order if they
// have none. A launch plan's go to the one block that has no tensor.
BlockBytes block_from_launch(Supply *supply, uint32_t block, const char *title,
                             ArgDestination destination);

// Whether any argument for a descriptor is named after one of the block's members.
bool block_is_named(const Supply *supply, uint32_t block);

// The names of its members, parted by commas. To be freed.
char *block_member_names(const Spirv *spirv, uint32_t block);

#endif
