#include "worker/device/cuda/launches.h"

#include "worker/device/cuda/arguments.h"
#include "worker/device/cuda/memory.h"
#include "worker/device/cuda/queue.h"
#include "worker/device/description.h"
#include "worker/device/device_limits.h"
#include "worker/problem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_BLOCK = 256 };

typedef struct {
    CudaLaunch launch;
    CudaArguments arguments;
    char name[WORD_SIZE];
} Bound;

static int function_number(const CudaKernel *kernel, CudaFunctionFact fact) {
    int number = 0;
    cu.FuncGetAttribute(&number, fact, kernel->function);
    return number;
}

// As in OpenCL, a kernel that leaves its blocks open gets exactly the threads that it asks for.
static void choose_block(int block[3], const Launch *launch, int most_threads) {
    int room = assay_min(USUAL_BLOCK, most_threads);
    for (int axis = 0; axis < 3; axis++) {
        block[axis] = assay_min(room, (int)cuda.device->limits[LIMIT_GROUP_X + axis]);
        while (launch->global[axis] % block[axis] != 0)
            block[axis]--;
        room /= block[axis];
    }
}

static void set_sizes(CudaLaunch *sizes, const CudaKernel *kernel, const Launch *launch) {
    const int most_threads = function_number(kernel, CUDA_FUNCTION_MAX_THREADS);
    int block[3];
    memcpy(block, launch->local, sizeof block);
    if (!block[0])
        choose_block(block, launch, most_threads);
    if (block[0] * block[1] * block[2] > most_threads) {
        launch_ask_for_group(launch, most_threads);
        problem_report(STATUS_SKIPPED,
                       "it needs %d threads in a block; the device allows this kernel %d",
                       block[0] * block[1] * block[2], most_threads);
    }
    for (int axis = 0; axis < 3; axis++) {
        const int blocks = (launch->global[axis] - 1) / block[axis] + 1;
        const int most = cuda_device_number(CUDA_MAX_GRID_X + axis);
        if (blocks > most)
            problem_report(STATUS_SKIPPED, "it needs %d blocks in a row; the device allows %d",
                           blocks, most);
        sizes->grid[axis] = (unsigned)blocks;
        sizes->block[axis] = (unsigned)block[axis];
    }
}

// A kernel gets more than 48 KiB only if it is asked for.
static void allow_shared_memory(const CudaKernel *kernel, int bytes) {
    const int declared = function_number(kernel, CUDA_FUNCTION_STATIC_SHARED_MEMORY);
    const int most = cuda_device_number(CUDA_MAX_SHARED_MEMORY);
    if (bytes > most - declared)
        problem_report(STATUS_SKIPPED, "it needs %ld bytes of shared memory; the device allows %d",
                       (long)bytes + declared, most);
    else if (bytes > function_number(kernel, CUDA_FUNCTION_MAX_DYNAMIC_SHARED_MEMORY))
        cuda_succeeded(
            cu.FuncSetAttribute(kernel->function, CUDA_FUNCTION_MAX_DYNAMIC_SHARED_MEMORY, bytes),
            "its shared memory");
}

void *cuda_bind(const Launch *launch) {
    const CudaKernel *kernel =
        limits_allow_group(cuda.device, launch, launch->local) ? cuda_build(launch) : NULL;
    if (!kernel)
        return NULL;
    Bound *bound = allocate(1, sizeof *bound);
    snprintf(bound->name, sizeof bound->name, "%s", launch->entry);
    bound->arguments = cuda_arguments(kernel, launch);
    bound->launch = (CudaLaunch){.function = kernel->function,
                                 .shared_bytes = (unsigned)launch->shared_bytes,
                                 .arguments = bound->arguments.values,
                                 .name = bound->name};
    set_sizes(&bound->launch, kernel, launch);
    allow_shared_memory(kernel, launch->shared_bytes);
    if (!problem_pending())
        return bound;
    cuda_unbind(bound);
    return NULL;
}

void *cuda_bind_step(void (*step)(const AssayCall *call), const AssayCall *call) {
    const Bound bound = {{.name = "host code", .step = step, .call = call}};
    return duplicate(&bound, sizeof bound);
}

void cuda_unbind(void *handle) {
    Bound *bound = handle;
    cuda_forget_graphs();
    cuda_arguments_free(&bound->arguments);
    free(bound);
}

void cuda_describe(const Launch *launch, void *handle, char **description) {
    const CudaLaunch *sizes = &((const Bound *)handle)->launch;
    const CudaKernel kernel = {sizes->function};
    describe_number(description, FACT_REGISTERS, function_number(&kernel, CUDA_FUNCTION_REGISTERS));
    describe_number(description, FACT_PRIVATE_BYTES,
                    function_number(&kernel, CUDA_FUNCTION_LOCAL_MEMORY));
    describe_number(description, FACT_LOCAL_BYTES,
                    function_number(&kernel, CUDA_FUNCTION_STATIC_SHARED_MEMORY) +
                        launch->shared_bytes);
    describe_number(description, FACT_LARGEST_GROUP,
                    function_number(&kernel, CUDA_FUNCTION_MAX_THREADS));
    const int warp = assay_max(cuda_device_number(CUDA_WARP_SIZE), 1);
    describe_number(description, FACT_GROUP_MULTIPLE, warp);
    const int threads = (int)(sizes->block[0] * sizes->block[1] * sizes->block[2]);
    int blocks = 0;
    if (cu.OccupancyMaxActiveBlocksPerMultiprocessor(&blocks, sizes->function, threads,
                                                     sizes->shared_bytes) != CUDA_DONE)
        return;
    describe_number(description, FACT_OCCUPANCY,
                    100.0 * blocks * assay_ceil_div(threads, warp) * warp /
                        cuda_device_number(CUDA_MAX_THREADS_PER_MULTIPROCESSOR));
    describe_number(description, FACT_WAVES,
                    (double)sizes->grid[0] * sizes->grid[1] * sizes->grid[2] / blocks /
                        cuda_device_number(CUDA_MULTIPROCESSORS));
}

void cuda_enqueue_bound(void *handle, bool stamped) {
    cuda_enqueue(&((const Bound *)handle)->launch, stamped);
}

typedef struct {
    CudaAddress dst, src;
    size_t units;
    void *arguments[3];
    CudaLaunch launch;
} Copy;

static CudaHandle copying_kernel(void) {
    static const char SOURCE[] =
        "__global__ void copy(uint4 *dst, const uint4 *src, size_t count) {\n"
        "    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;\n"
        "    if (i < count)\n"
        "        dst[i] = src[i];\n"
        "}\n";
    const CudaKernel *kernel = cuda_build(&(Launch){
        .source = SOURCE, .file_name = "the copy", .entry = "copy", .defines = "", .flags = ""});
    return kernel ? kernel->function : NULL;
}

// A kernel does the copying, since the device pauses between a launch and a transfer. A timed span
// repeats a copy for each tensor at most.
void cuda_copy_buffer(void *dst, void *src, size_t size, bool stamped) {
    static Copy copies[2 * ASSAY_MAX_TENSORS];
    static int count;
    const Copy wanted = {cuda_address(dst), cuda_address(src), size / COPY_UNIT};
    Copy *copy = copies;
    while (copy < copies + count &&
           (copy->dst != wanted.dst || copy->src != wanted.src || copy->units != wanted.units))
        copy++;
    if (copy == copies + count) {
        CudaHandle function = copying_kernel();
        if (!function)
            return;
        if (count == ASSAY_COUNT(copies)) {
            cuda_flush();
            cuda_forget_graphs();
            count = 0;
        }
        copy = &copies[count++];
        *copy = (Copy){wanted.dst,
                       wanted.src,
                       wanted.units,
                       {&copy->dst, &copy->src, &copy->units},
                       {function,
                        {(unsigned)(wanted.units / USUAL_BLOCK + 1), 1, 1},
                        {USUAL_BLOCK, 1, 1},
                        0,
                        copy->arguments,
                        "copy"}};
    }
    cuda_enqueue(&copy->launch, stamped);
}
