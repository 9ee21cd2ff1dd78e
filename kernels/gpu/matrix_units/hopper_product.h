// The launch of a matrix product on the tensor cores of sm_90a. hopper_product.cu has the blocking,
// and each operator's source says how to fetch its left factor and how to finish its results.
#ifndef ASSAY_KERNELS_GPU_MATRIX_UNITS_HOPPER_PRODUCT_H
#define ASSAY_KERNELS_GPU_MATRIX_UNITS_HOPPER_PRODUCT_H

#include "kernels/gpu/matrix_units/whole_packets.h"

#define HOPPER_FEATURE "sm_90a"

// What a source that uses the tensor cores needs before it.
#define HOPPER_SOURCES "copy_engine warpgroup_products store_sums"

// Factors are copied in squares of this side, and a warpgroup sums so many rows.
enum { HOPPER_SIDE = 64 };
enum { WARP = 32, WARPGROUP = 128 };

// What a block may have of a multiprocessor's shared memory.
enum { HOPPER_SHARED_BYTES = 227 << 10 };

// Only CUDA has the feature.
static inline bool suits_hopper(const AssayCall *call, AssayType type) {
    return (type == ASSAY_F16 || type == ASSAY_BF16) && assay_gpu_has(call, HOPPER_FEATURE);
}

typedef struct {
    int rows, columns; // of a block's tile; 0 leaves the whole tiling to be chosen by shape
    int sharers, slices;
    int blocks; // on one multiprocessor
} HopperTiling;

typedef struct {
    int rows, columns, depth, batches;
    const AssayTensor *b; // in whole packets
    bool a_along_depth, b_along_depth, gathers, stores_packets;
} HopperProduct;

// For a row's `tune`.
#define HOPPER_TUNING "Rows=64,128 Columns=64,128,192,256 Sharers=1,2 Slices=1,2,3,4,6,8 Blocks=1,2"

// The launch has the operator's own arguments and defines. This appends b's tile map, and an int4
// for run_product().
void hopper_product(AssayCall *call, AssayLaunch launch, const HopperProduct *product,
                    HopperTiling tiling);

#endif
