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

// A tensor as the driver takes it. The first stride is left out.
typedef struct {
    int type;
    unsigned row_elements;
    void *start;
    uint64_t sizes[RANK], strides[RANK];
} Extent;

static Extent extent_of(const AssayTensor *tensor) {
    const int size = assay_types[tensor->type].size;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is no address of the host's
    void *start = (void *)(cuda_address(tensor->buffer) + tensor_byte_offset(tensor));
    Extent extent = {TYPE_OF_SIZE[size], (unsigned)(ROW_BYTES / size), start};
    const AssayShape shape = tensor->shape;
    const int counts[RANK] = {shape.width, shape.height, shape.channels, shape.batches};
    const ptrdiff_t steps[RANK] = {1, tensor->stride, tensor->plane_stride, tensor->batch_stride};
    // The driver asks for an aligned stride even where it is never taken.
    for (int i = 0; i < RANK; i++) {
        extent.sizes[i] = (uint64_t)counts[i];
        extent.strides[i] = counts[i] > 1 ? (uint64_t)(steps[i] * size) : LEAST_STRIDE;
    }
    return extent;
}

static CudaResult map_tiles(CudaTileMap *map, const Extent *extent, const AssayArg *arg) {
    const unsigned tile[RANK] = {extent->row_elements, (unsigned)arg->count, 1, 1};
    const unsigned steps[RANK] = {1, 1, 1, 1};
    return functions.TensorMapEncodeTiled(map, extent->type, RANK, extent->start, extent->sizes,
                                          extent->strides + 1, tile, steps, PLAIN, SWIZZLE_128,
                                          PREFETCH_128, FILL_ZERO);
}

static CudaResult map_windows(CudaTileMap *map, const Extent *extent, const AssayArg *arg) {
    const int first[] = {(int)arg->numbers[0], (int)arg->numbers[1]};
    const int last[] = {(int)arg->numbers[2], (int)arg->numbers[3]};
    const unsigned steps[RANK] = {1, (unsigned)arg->numbers[4], (unsigned)arg->numbers[5], 1};
    return functions.TensorMapEncodeIm2col(map, extent->type, RANK, extent->start, extent->sizes,
                                           extent->strides + 1, first, last, extent->row_elements,
                                           (unsigned)arg->count, steps, PLAIN, SWIZZLE_128,
                                           PREFETCH_128, FILL_ZERO);
}

void cuda_map_tiles(CudaTileMap *map, const AssayArg *arg) {
    if (assay_types[arg->tensor->type].block != 1) {
        problem_report(STATUS_FAILED, "the launch plan: a tile map takes no type of blocks");
    } else if (has_functions()) {
        const Extent extent = extent_of(arg->tensor);
        cuda_succeeded(arg->kind == ASSAY_ARG_TILE_MAP ? map_tiles(map, &extent, arg)
                                                       : map_windows(map, &extent, arg),
                       "a tile map");
    }
}
