// Launch plans, shared by OpenCL and GLES. A kernel's `prepare` records steps, and each run of the
// kernel replays them in order.
#ifndef ASSAY_GPU_H
#define ASSAY_GPU_H

#include <assay/kernel.h>

enum { ASSAY_MAX_ARGS = 32 };

typedef enum {
    ASSAY_ARG_END,
    ASSAY_ARG_TENSOR, // a buffer, then an int4 of its offset and three strides, in elements
    ASSAY_ARG_BUFFER, // a buffer alone; with no tensor, a null pointer
    ASSAY_ARG_IMAGE,  // OpenCL only: a 2D image of the tensor, with one channel
    ASSAY_ARG_LOCAL,  // OpenCL only: local memory
    ASSAY_ARG_NUMBERS,
} AssayArgKind;

typedef enum { ASSAY_SIGNED, ASSAY_UNSIGNED, ASSAY_FLOATING } AssayNumberKind;

// In GLES an argument's place in the list is its buffer binding and its uniform location, unless
// `binding` or `uniform` says otherwise.
typedef struct {
    AssayArgKind kind;
    const AssayTensor *tensor;
    AssayNumberKind number_kind;
    int size; // of one number, or of the local memory
    int count;
    double numbers[16];
    int binding; // one more than the binding
    const char *uniform;
} AssayArg;

static inline AssayArg assay_arg_tensor(const AssayTensor *tensor) {
    return (AssayArg){.kind = ASSAY_ARG_TENSOR, .tensor = tensor};
}

static inline AssayArg assay_arg_int(int value) {
    return (AssayArg){.kind = ASSAY_ARG_NUMBERS, .size = 4, .count = 1, .numbers = {value}};
}

static inline AssayArg assay_arg_int4(int x, int y, int z, int w) {
    return (AssayArg){.kind = ASSAY_ARG_NUMBERS, .size = 4, .count = 4, .numbers = {x, y, z, w}};
}

static inline AssayArg assay_arg_shape(AssayShape shape) {
    return assay_arg_int4(shape.width, shape.height, shape.channels, shape.batches);
}

static inline AssayArg assay_arg_float(float value) {
    AssayArg arg = assay_arg_int(0);
    arg.number_kind = ASSAY_FLOATING;
    arg.numbers[0] = (double)value;
    return arg;
}

typedef struct {
    const char *name;
    int value;
} AssayDefine;

// The source is compiled after prelude.cl or prelude.comp, with LOCAL_X, LOCAL_Y and LOCAL_Z
// defined as the local size, and ENTRY_<entry> defined so that one shader file can hold several.
// Each set of defines costs a build, so pass sizes as arguments.
typedef struct {
    const char *source; // an embedded file, less its ".cl" or ".comp"
    const char *entry;
    const char *uses; // more such files, parted by spaces, that come after the prelude
    AssayDefine defines[12];
    AssayArg args[ASSAY_MAX_ARGS];
    int global[3]; // work-items, rounded up here to whole groups; a dimension left out is 1
    int local[3];
} AssayLaunch;

void assay_gpu_launch(AssayCall *call, const AssayLaunch *launch);

// Records a launch with a work-item for every `span` elements of each row of `shape`, however
// tall or narrow that is. It chooses the global and local sizes, defines SPAN, and appends `shape`
// to the arguments. The source finds its place with row_item() from the prelude. A power of two in
// local[0] asks for groups of that width.
void assay_gpu_launch_rows(AssayCall *call, const AssayLaunch *launch, AssayShape shape, int span);

// The same for an element-wise kernel, whose first two arguments are tensors of one shape. Dense
// tensors are launched as one long row.
void assay_gpu_map(AssayCall *call, const AssayLaunch *launch, int span);

// Records a step that runs on the host, inside the timed span, after the steps before it.
void assay_gpu_host_step(AssayCall *call, void (*step)(const AssayCall *call));

// Device memory for `prepare` to ask for. Kept memory starts as a copy of `dense_data`.
const AssayTensor *assay_gpu_scratch(AssayCall *call, AssayType type, AssayShape shape);
const AssayTensor *assay_gpu_keep(AssayCall *call, AssayType type, AssayShape shape,
                                  const void *dense_data);

// Copies between a host tensor and a device tensor, either way. For host steps.
void assay_gpu_transfer(const AssayCall *call, const AssayTensor *dst, const AssayTensor *src);

typedef struct {
    bool is_gles;
    bool is_software; // the CPU stands in for a GPU
    int max_group;    // work-items
    int local_memory; // bytes
    const char *vendor;
    void *queue; // the cl_command_queue, for a host step that calls another library
} AssayGpuInfo;

AssayGpuInfo assay_gpu_info(const AssayCall *call);

#endif
