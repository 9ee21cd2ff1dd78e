// What the plans of all kernels for the tensor cores of sm_90a share.
#ifndef ASSAY_KERNELS_GPU_MATRIX_UNITS_HOPPER_H
#define ASSAY_KERNELS_GPU_MATRIX_UNITS_HOPPER_H

#include "kernels/gpu/matrix_units/whole_packets.h"

#define HOPPER_FEATURE "sm_90a"

// What such a kernel's source needs before it.
#define HOPPER_SOURCES "copy_engine warpgroup_products store_sums"

// A row of a tile in shared memory has so many elements, and a warpgroup sums so many rows.
enum { HOPPER_SIDE = 64, WARPGROUP = 4 * WARP };

// In shared memory: a row of a tile, the staging for a row of sums, and a group of barriers.
enum { TILE_ROW_BYTES = 128, STAGING_BYTES = 128, BARRIER_BYTES = 1024 };

// Only CUDA has the feature.
static inline bool suits_hopper(const AssayCall *call, AssayType type) {
    return is_narrow_real(type) && assay_gpu_has(call, HOPPER_FEATURE);
}

#endif
