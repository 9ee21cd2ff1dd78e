#include "worker/device/cuda/tile_maps.h"

#include "worker/device/cuda/memory.h"
#include "worker/device/library.h"
#include "worker/problem.h"

#include <stdlib.h>

enum { RANK = 4, ROW_BYTES = 128, LEAST_STRIDE = 16 };

// These have the values of the driver's own enums.
enum { PLAIN = 0, SWIZZLE_128 = 3, PREFETCH_128 = 2, FILL_ZERO = 0 };
static const int TYPE_OF_SIZE[] = {[1] = 0, [2] = 1, [4] = 2, [8] = 4};

static CudaTileFunctions functions;

static bool has_functions(void) {
    static const char *const NAMES[] = {CUDA_TILE_FUNCTIONS(CUDA_NAME) NULL};
    char *fault =
        functions.TensorMapEncodeTiled ? NULL : library_load(CUDA_DRIVER, NAMES, &functions);
    if (fault)
        problem_report(STATUS_SKIPPED, "%s", fault);
    free(fault);
    return functions.TensorMapEncodeTiled != NULL;
}

void cuda_map_tiles(CudaTileMap *map, const AssayTensor *tensor, int rows) {
    const int size = assay_types[tensor->type].size;
    if (assay_types[tensor->type].block != 1) {
        problem_report(STATUS_FAILED, "the launch plan: a tile map takes no type of blocks");
        return;
    }
    const AssayShape shape = tensor->shape;
    const int counts[RANK] = {shape.width, shape.height, shape.channels, shape.batches};
    const ptrdiff_t steps[RANK] = {1, tensor->stride, tensor->plane_stride, tensor->batch_stride};
    uint64_t sizes[RANK];
    uint64_t strides[RANK];
    // The driver asks for an aligned stride even where it is never taken.
    for (int i = 0; i < RANK; i++) {
        sizes[i] = (uint64_t)counts[i];
        strides[i] = counts[i] > 1 ? (uint64_t)(steps[i] * size) : LEAST_STRIDE;
    }
    const unsigned tile[RANK] = {(unsigned)(ROW_BYTES / size), (unsigned)rows, 1, 1};
    const unsigned ones[RANK] = {1, 1, 1, 1};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is no address of the host's
    void *start = (void *)(cuda_address(tensor->buffer) + tensor_byte_offset(tensor));
    if (has_functions())
        cuda_succeeded(functions.TensorMapEncodeTiled(map, TYPE_OF_SIZE[size], RANK, start, sizes,
                                                      strides + 1, tile, ones, PLAIN, SWIZZLE_128,
                                                      PREFETCH_128, FILL_ZERO),
                       "a tile map");
}
