// The part of CUDA's driver API that the worker uses. It is declared here, so that no toolkit is
// needed to build. The tests' mock driver is built on the toolkit's own header, which checks this.
#ifndef ASSAY_WORKER_DEVICE_CUDA_DRIVER_H
#define ASSAY_WORKER_DEVICE_CUDA_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#define CUDA_DRIVER "libcuda.so.1"

typedef int CudaResult;
typedef unsigned long long CudaAddress, CudaMemory;
typedef struct CudaObject *CudaHandle; // a context, module, function, stream, event or graph

enum {
    CUDA_DONE = 0,
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_NOT_FOUND = 500,
    CUDA_NO_BINARY_FOR_GPU = 209,
};

typedef enum {
    CUDA_MAX_THREADS_PER_BLOCK = 1,
    CUDA_MAX_BLOCK_X = 2,
    CUDA_MAX_GRID_X = 5,
    CUDA_MAX_STATIC_SHARED_MEMORY = 8,
    CUDA_WARP_SIZE = 10,
    CUDA_MULTIPROCESSORS = 16,
    CUDA_MAX_THREADS_PER_MULTIPROCESSOR = 39,
    CUDA_CAPABILITY_MAJOR = 75,
    CUDA_CAPABILITY_MINOR = 76,
    CUDA_MAX_SHARED_MEMORY = 97,
    CUDA_HAS_VIRTUAL_MEMORY = 102,
} CudaDeviceFact;

typedef enum {
    CUDA_FUNCTION_MAX_THREADS = 0,
    CUDA_FUNCTION_STATIC_SHARED_MEMORY = 1,
    CUDA_FUNCTION_LOCAL_MEMORY = 3,
    CUDA_FUNCTION_REGISTERS = 4,
    CUDA_FUNCTION_MAX_DYNAMIC_SHARED_MEMORY = 8,
} CudaFunctionFact;

enum { CUDA_PINNED = 1, CUDA_ON_DEVICE = 1, CUDA_READ_WRITE = 3 };
enum { CUDA_CAPTURE_THIS_THREAD = 1, CUDA_EVENT_OUTSIDE_GRAPH = 1 };
enum { CUDA_JIT_ERROR_LOG = 5, CUDA_JIT_ERROR_LOG_SIZE = 6 };

typedef struct {
    int type, id;
} CudaLocation;

typedef struct {
    int type, handle_types;
    CudaLocation location;
    void *windows_only;
    unsigned char flags[8];
} CudaMemoryKind;

typedef struct {
    CudaLocation location;
    int rights;
} CudaAccess;

typedef struct {
    _Alignas(128) char bytes[128];
} CudaTileMap;

// Each has its name, the suffix of the symbol's present version, and its parameters.
// clang-format off
#define CUDA_FUNCTIONS(F) \
    F(Init, , unsigned flags) \
    F(DriverGetVersion, , int *version) \
    F(GetErrorName, , CudaResult error, const char **name) \
    F(DeviceGetCount, , int *count) \
    F(DeviceGetName, , char *name, int size, int device) \
    F(DeviceGetPCIBusId, , char *id, int size, int device) \
    F(DeviceGetAttribute, , int *value, int fact, int device) \
    F(DeviceTotalMem, _v2, size_t *bytes, int device) \
    F(DevicePrimaryCtxRetain, , CudaHandle *context, int device) \
    F(CtxSetCurrent, , CudaHandle context) \
    F(CtxSynchronize, , void) \
    F(StreamCreate, , CudaHandle *stream, unsigned flags) \
    F(MemGetAllocationGranularity, , size_t *bytes, const CudaMemoryKind *kind, int option) \
    F(MemAddressReserve, , CudaAddress *start, size_t size, size_t alignment, CudaAddress wanted, \
      unsigned long long flags) \
    F(MemAddressFree, , CudaAddress start, size_t size) \
    F(MemCreate, , CudaMemory *memory, size_t size, const CudaMemoryKind *kind, \
      unsigned long long flags) \
    F(MemRelease, , CudaMemory memory) \
    F(MemMap, , CudaAddress start, size_t size, size_t offset, CudaMemory memory, \
      unsigned long long flags) \
    F(MemUnmap, , CudaAddress start, size_t size) \
    F(MemSetAccess, , CudaAddress start, size_t size, const CudaAccess *access, size_t count) \
    F(MemcpyHtoD, _v2, CudaAddress dst, const void *src, size_t size) \
    F(MemcpyDtoH, _v2, void *dst, CudaAddress src, size_t size) \
    F(ModuleLoadDataEx, , CudaHandle *module, const void *image, unsigned count, int *options, \
      void **values) \
    F(ModuleGetFunction, , CudaHandle *function, CudaHandle module, const char *name) \
    F(FuncGetAttribute, , int *value, int fact, CudaHandle function) \
    F(FuncSetAttribute, , CudaHandle function, int fact, int value) \
    F(OccupancyMaxActiveBlocksPerMultiprocessor, , int *blocks, CudaHandle function, int threads, \
      size_t shared_bytes) \
    F(LaunchKernel, , CudaHandle function, unsigned grid_x, unsigned grid_y, unsigned grid_z, \
      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, \
      CudaHandle stream, void **arguments, void **extra) \
    F(EventCreate, , CudaHandle *event, unsigned flags) \
    F(EventRecordWithFlags, , CudaHandle event, CudaHandle stream, unsigned flags) \
    F(EventElapsedTime, , float *milliseconds, CudaHandle start, CudaHandle end) \
    F(StreamBeginCapture, _v2, CudaHandle stream, int mode) \
    F(StreamEndCapture, , CudaHandle stream, CudaHandle *graph) \
    F(GraphInstantiateWithFlags, , CudaHandle *runnable, CudaHandle graph, unsigned long long flags) \
    F(GraphUpload, , CudaHandle runnable, CudaHandle stream) \
    F(GraphLaunch, , CudaHandle runnable, CudaHandle stream) \
    F(GraphDestroy, , CudaHandle graph) \
    F(GraphExecDestroy, , CudaHandle runnable)

// Those of CUDA 12.0, which only GPUs that need such a driver have any use for.
#define CUDA_TILE_FUNCTIONS(F) \
    F(TensorMapEncodeTiled, , CudaTileMap *map, int type, unsigned rank, void *address, \
      const uint64_t *sizes, const uint64_t *strides, const unsigned *tile, const unsigned *steps, \
      int interleaving, int swizzle, int prefetch, int fill) \
    F(TensorMapEncodeIm2col, , CudaTileMap *map, int type, unsigned rank, void *address, \
      const uint64_t *sizes, const uint64_t *strides, const int *first, const int *last, \
      unsigned channels, unsigned pixels, const unsigned *steps, int interleaving, int swizzle, \
      int prefetch, int fill)

// That of CUDA 12.4, which only compiled code needs.
#define CUDA_LATER_FUNCTIONS(F) \
    F(FuncGetParamInfo, , CudaHandle function, size_t index, size_t *offset, size_t *size)
// clang-format on

#define CUDA_POINTER(name, version, ...) CudaResult (*(name))(__VA_ARGS__);
#define CUDA_NAME(name, version, ...) "cu" #name #version,

typedef struct {
    CUDA_FUNCTIONS(CUDA_POINTER)
} CudaFunctions;

typedef struct {
    CUDA_TILE_FUNCTIONS(CUDA_POINTER)
} CudaTileFunctions;

typedef struct {
    CUDA_LATER_FUNCTIONS(CUDA_POINTER)
} CudaLaterFunctions;

#endif
