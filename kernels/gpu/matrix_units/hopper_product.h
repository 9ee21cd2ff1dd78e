// The launch of a matrix product on the tensor cores of sm_90a. hopper_product.cu has the blocking,
// and each operator's source says how to fetch its left factor and how to finish its results.
#ifndef ASSAY_KERNELS_GPU_MATRIX_UNITS_HOPPER_PRODUCT_H
#define ASSAY_KERNELS_GPU_MATRIX_UNITS_HOPPER_PRODUCT_H

#include "kernels/gpu/matrix_units/hopper.h"

typedef struct {
    int rows, columns, depth, batches;
    const AssayTensor *b; // in whole packets
    bool a_along_depth, b_along_depth, gathers, stores_packets;
} HopperProduct;

typedef struct {
    int rows, columns; // of a block's tile
    int slices;        // of the depth, each for one block of a cluster
    int stages;        // at most
} HopperTiling;

// Chooses by shape, unless the tuner has chosen among HOPPER_TUNING.
HopperTiling hopper_tiling(AssayCall *call, const HopperProduct *product);

#define HOPPER_TUNING "Rows=64,128 Columns=64,128,192,256 Slices=1,2,4,8 Stages=4,8"

// The launch has the operator's own arguments and defines. This appends b's tile map, and an int4
// for run_product().
void hopper_product(AssayCall *call, AssayLaunch launch, const HopperProduct *product,
                    HopperTiling tiling);

#endif
