// Describes a tensor to the copy engine of a GPU from sm_90 on.
#ifndef ASSAY_WORKER_DEVICE_CUDA_TILE_MAPS_H
#define ASSAY_WORKER_DEVICE_CUDA_TILE_MAPS_H

#include "worker/device/cuda/context.h"

// For assay_arg_tile_map() and assay_arg_window_map(). A fault goes to problem_report().
void cuda_map_tiles(CudaTileMap *map, const AssayArg *arg);

#endif
