// Stands in for libcuda.so.1, on the toolkit's own header. It runs no GPU code. A kernel whose name
// holds "round_down" is taken to be Floor, of (dst, src, count), and every other does nothing.
//
// MOCK_OVERREAD and MOCK_UNDERREAD  elements that Floor reads past the end of src, or before it
// MOCK_OVERWRITE                    elements that it writes past the end of dst
// MOCK_HANG                         it never ends, and the driver takes memory as it waits
// MOCK_MEMORY                       the most bytes in one buffer
// MOCK_REPORT_FD                    where each launch writes as compute-sanitizer would
// MOCK_GOVERNOR                     the launches of other kernels that bring a fallen clock back
// MOCK_SPILLED                      the bytes of local memory that each thread has
// MOCK_HOPPER                       if set, the GPU is an sm_90, and otherwise an sm_86
// MOCK_LOG                          a file that gets a line for each launch and each graph
#include "tests/mobile/mock.h"

#include <cuda.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>

enum { PAGE = 2 << 20, MAX_MAPPINGS = 4096, REGISTERS = 128, REGISTER_FILE = 65536 };

// NOLINTBEGIN(performance-no-int-to-ptr,readability-inconsistent-declaration-parameter-name)
// NOLINTBEGIN(readability-non-const-parameter,misc-unused-parameters): the header fixes them
struct CUfunc_st {
    bool is_floor;
    int shared_bytes;
};

struct CUevent_st {
    double milliseconds;
};

typedef struct {
    CUevent event; // or else it is a launch
    bool is_floor;
    float *dst;
    const float *src;
    int count;
} Command;

struct CUgraph_st {
    Command *commands;
    size_t count;
};

static struct { CUdeviceptr start, end; } mappings[MAX_MAPPINGS];

static CUresult lasting_error;
static CUgraph capture;
static bool hangs;

static FILE *open_log(void) {
    return fopen(getenv("MOCK_LOG") ? getenv("MOCK_LOG") : "/dev/null", "ae");
}

static bool is_mapped(const void *start, const void *end) {
    for (int i = 0; i < MAX_MAPPINGS; i++)
        if (mappings[i].start <= (CUdeviceptr)start && (CUdeviceptr)end <= mappings[i].end)
            return true;
    return false;
}

// The clock falls at the first Floor in a graph. Other kernels then take five times as long.
static void govern(Command command, bool is_in_graph) {
    static long owed = -1;
    const long needed = ordered_number("MOCK_GOVERNOR");
    if (!needed || command.event)
        return;
    if (command.is_floor) {
        owed = owed < 0 && is_in_graph ? needed : owed;
        return;
    }
    nanosleep(&(struct timespec){.tv_nsec = owed > 0 ? 1000000 : 200000}, NULL);
    if (owed > 0 && --owed == 0) {
        FILE *log = open_log();
        fprintf(log, "the clock is back\n");
        fclose(log);
    }
}

static void run(Command command, bool is_in_graph) {
    govern(command, is_in_graph);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (command.event)
        command.event->milliseconds = 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
    if (!command.is_floor)
        return;
    if (!is_mapped(command.src - ordered_number("MOCK_UNDERREAD"),
                   command.src + command.count + ordered_number("MOCK_OVERREAD")) ||
        !is_mapped(command.dst, command.dst + command.count + ordered_number("MOCK_OVERWRITE")))
        lasting_error = CUDA_ERROR_ILLEGAL_ADDRESS;
    hangs = ordered_number("MOCK_HANG");
    for (int i = 0; i < command.count; i++)
        command.dst[i] = floorf(command.src[i]);
}

static CUresult submit(Command command) {
    if (!capture) {
        run(command, false);
        return CUDA_SUCCESS;
    }
    if ((capture->count & (capture->count + 1)) == 0)
        capture->commands = realloc(capture->commands, 2 * (capture->count + 1) * sizeof command);
    capture->commands[capture->count++] = command;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra) {
    if ((int)shared_bytes > function->shared_bytes)
        return CUDA_ERROR_INVALID_VALUE;
    if (!capture && getenv("MOCK_LOG")) {
        FILE *log = open_log();
        fprintf(log, "launch %ux%ux%u of %ux%ux%u with %u\n", grid_x, grid_y, grid_z, block_x,
                block_y, block_z, shared_bytes);
        fclose(log);
    }
    if (getenv("MOCK_REPORT_FD"))
        dprintf((int)ordered_number("MOCK_REPORT_FD"), "========= Error: Race reported\n");
    if (!function->is_floor)
        return ordered_number("MOCK_GOVERNOR") ? submit((Command){0}) : CUDA_SUCCESS;
    return submit((Command){NULL, true, *(float **)arguments[0], *(float **)arguments[1],
                            *(int *)arguments[2]});
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
    if (flags != (capture ? CU_EVENT_RECORD_EXTERNAL : CU_EVENT_RECORD_DEFAULT))
        abort();
    return submit((Command){event});
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    *event = calloc(1, sizeof **event);
    return CUDA_SUCCESS;
}

// The worker asks for the first version, which newer headers hide.
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    *milliseconds = (float)(end->milliseconds - start->milliseconds);
    return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    capture = calloc(1, sizeof *capture);
    return mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    *graph = capture;
    capture = NULL;
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *runnable, CUgraph graph,
                                     unsigned long long flags) {
    *runnable = (CUgraphExec)graph;
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec runnable, CUstream stream) {
    const struct CUgraph_st *graph = (CUgraph)runnable;
    FILE *log = open_log();
    fprintf(log, "graph of %zu\n", graph->count);
    fclose(log);
    for (size_t i = 0; i < graph->count; i++)
        run(graph->commands[i], true);
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec runnable) {
    free(((CUgraph)runnable)->commands);
    free(runnable);
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
    static void *volatile log;
    for (size_t size = 64; hangs; size += 64) {
        log = realloc(log, size);
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    }
    return capture ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED : lasting_error;
}

CUresult cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *kind,
                                       CUmemAllocationGranularity_flags option) {
    *bytes = PAGE;
    return CUDA_SUCCESS;
}

CUresult cuMemAddressReserve(CUdeviceptr *start, size_t size, size_t alignment, CUdeviceptr wanted,
                             unsigned long long flags) {
    *start = (CUdeviceptr)mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return size % PAGE ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuMemAddressFree(CUdeviceptr start, size_t size) {
    munmap((void *)start, size);
    return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *memory, size_t size,
                     const CUmemAllocationProp *kind, unsigned long long flags) {
    if (kind->type != CU_MEM_ALLOCATION_TYPE_PINNED ||
        kind->location.type != CU_MEM_LOCATION_TYPE_DEVICE || kind->allocFlags.usage || size % PAGE)
        return CUDA_ERROR_INVALID_VALUE;
    const size_t most = ordered_number("MOCK_MEMORY");
    return most && size > most ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
}

CUresult cuMemSetAccess(CUdeviceptr start, size_t size, const CUmemAccessDesc *access,
                        size_t count) {
    int place = 0;
    while (place < MAX_MAPPINGS && mappings[place].end)
        place++;
    if (place == MAX_MAPPINGS || access->flags != CU_MEM_ACCESS_FLAGS_PROT_READWRITE)
        return CUDA_ERROR_INVALID_VALUE;
    mappings[place].start = start;
    mappings[place].end = start + size;
    mprotect((void *)start, size, PROT_READ | PROT_WRITE);
    return CUDA_SUCCESS;
}

CUresult cuMemUnmap(CUdeviceptr start, size_t size) {
    for (int i = 0; i < MAX_MAPPINGS; i++)
        if (mappings[i].start == start)
            mappings[i].start = mappings[i].end = 0;
    return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr dst, const void *src, size_t size) {
    memcpy((void *)dst, src, size);
    return lasting_error;
}

CUresult cuMemcpyDtoH(void *dst, CUdeviceptr src, size_t size) {
    memcpy(dst, (const void *)src, size);
    return lasting_error;
}

// The module is the image itself, which lasts until its function has been found.
CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
    *module = (CUmodule)image;
    const bool is_code = !memcmp(image, "\177ELF", 4) || strstr(image, ".entry");
    const bool has_log = count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER &&
                         options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
    return is_code && has_log ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    const char *image = (const char *)module;
    if (*image != '\177' && !strstr(image, name))
        return CUDA_ERROR_NOT_FOUND;
    *function = calloc(1, sizeof **function);
    **function = (struct CUfunc_st){strstr(name, "round_down") != NULL, 48 << 10};
    return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size) {
    *size = index < 2 ? sizeof(float *) : sizeof(int);
    return index < 3 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute fact, CUfunction function) {
    *value = fact == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 512
             : fact == CU_FUNC_ATTRIBUTE_NUM_REGS            ? REGISTERS
             : fact == CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES    ? (int)ordered_number("MOCK_SPILLED")
             : fact == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ? function->shared_bytes
                                                                       : 0;
    return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads,
                                                     size_t shared_bytes) {
    *blocks = REGISTER_FILE / REGISTERS / threads;
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute fact, int value) {
    if (fact == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        function->shared_bytes = value;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute fact, CUdevice device) {
    static const int FACTS[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X] = 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y] = 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z] = 64,
        [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X] = INT32_MAX,
        [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y] = 65535,
        [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z] = 65535,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = 48 << 10,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = 99 << 10,
        [CU_DEVICE_ATTRIBUTE_WARP_SIZE] = 32,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 10,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] = 2048,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = 8,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = 6,
        [CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED] = 1,
    };
    static const int HOPPER_FACTS[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = 227 << 10,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 132,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = 9,
    };
    const bool differs = HOPPER_FACTS[fact] || fact == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
    *value = getenv("MOCK_HOPPER") && differs ? HOPPER_FACTS[fact] : FACTS[fact];
    return CUDA_SUCCESS;
}

// These refuse what the header says that the driver does, and all but what Assay should ask for.
static CUresult check_map(const CUtensorMap *map, CUtensorMapDataType type, const void *address,
                          const cuuint64_t *strides, const cuuint32_t *tile, bool is_valid) {
    is_valid &= (uintptr_t)map % 64 == 0 && (uintptr_t)address % 16 == 0 &&
                (strides[0] | strides[1] | strides[2]) % 16 == 0 &&
                type == CU_TENSOR_MAP_DATA_TYPE_UINT16 && tile[0] == 64 && tile[1] - 1 < 256;
    return is_valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuTensorMapEncodeTiled(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank,
                                void *address, const cuuint64_t *sizes, const cuuint64_t *strides,
                                const cuuint32_t *tile, const cuuint32_t *steps,
                                CUtensorMapInterleave interleaving, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion prefetch, CUtensorMapFloatOOBfill fill) {
    return check_map(map, type, address, strides, tile,
                     interleaving == CU_TENSOR_MAP_INTERLEAVE_NONE &&
                         swizzle == CU_TENSOR_MAP_SWIZZLE_128B &&
                         fill == CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank,
                                 void *address, const cuuint64_t *sizes, const cuuint64_t *strides,
                                 const int *first, const int *last, cuuint32_t channels,
                                 cuuint32_t pixels, const cuuint32_t *steps,
                                 CUtensorMapInterleave interleaving, CUtensorMapSwizzle swizzle,
                                 CUtensorMapL2promotion prefetch, CUtensorMapFloatOOBfill fill) {
    bool is_valid = true;
    for (int i = 0; i < 2; i++)
        is_valid &= first[i] == (int8_t)first[i] && last[i] == (int8_t)last[i] &&
                    (int)sizes[i + 1] + last[i] > first[i] && steps[i + 1] - 1 < 8;
    return check_map(map, type, address, strides, (cuuint32_t[]){channels, pixels}, is_valid);
}

CUresult cuGetErrorName(CUresult error, const char **name) {
    *name = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : NULL;
    return CUDA_SUCCESS;
}

// NVRTC asks for the driver's cache in this way.
CUresult cuGetExportTable(const void **table, const CUuuid *id) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

// clang-format off
#define DOES(call, ...) CUresult call { __VA_ARGS__; return CUDA_SUCCESS; }
DOES(cuInit(unsigned flags), )
DOES(cuDriverGetVersion(int *version), *version = CUDA_VERSION)
DOES(cuDeviceGetCount(int *count), *count = 1)
DOES(cuDeviceGetName(char *name, int size, CUdevice device), snprintf(name, size, "Mock GPU"))
DOES(cuDeviceGetPCIBusId(char *id, int size, CUdevice device), snprintf(id, size, "0000:01:00.0"))
DOES(cuDeviceTotalMem(size_t *bytes, CUdevice device), *bytes = 256 << 20)
DOES(cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device), *context = NULL)
DOES(cuCtxSetCurrent(CUcontext context), )
DOES(cuStreamCreate(CUstream *stream, unsigned flags), *stream = NULL)
DOES(cuMemRelease(CUmemGenericAllocationHandle memory), )
DOES(cuMemMap(CUdeviceptr start, size_t size, size_t offset, CUmemGenericAllocationHandle memory,
              unsigned long long flags), )
DOES(cuGraphUpload(CUgraphExec runnable, CUstream stream), )
DOES(cuGraphDestroy(CUgraph graph), )
// clang-format on

// NOLINTEND(readability-non-const-parameter,misc-unused-parameters)
// NOLINTEND(performance-no-int-to-ptr,readability-inconsistent-declaration-parameter-name)
