// For launches that use pool.gpu.
#ifndef ASSAY_KERNELS_GPU_LAYERS_POOL_H
#define ASSAY_KERNELS_GPU_LAYERS_POOL_H

#include "kernels/gpu/packets.h"

#define BOX_SOURCES "packets pool"
#define LINE_SOURCES "packets pool teams pool_teams"

// A work-item makes a quad of results with pool_side_by_side(), or a packet with pool_rows().
// `reach` bounds the box that it reads.
static inline void gpu_launch_boxes(AssayCall *call, const AssayLaunch *launch, AssayShape shape,
                                    AssayType type, bool side_by_side, AssayPair reach) {
    const int span = side_by_side ? QUAD : packet_size(type);
    if (gpu_allows_rounds(call, (reach.width + 2.0) * (reach.height + 2)))
        gpu_launch_packed(call, launch, shape, span);
}

#endif
