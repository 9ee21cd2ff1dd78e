// Launch plans, shared by every GPU API. A kernel's `prepare` records steps, and each run of the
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
    ASSAY_ARG_INPUT,  // a named tensor that the source only reads
    ASSAY_ARG_OUTPUT, // a named tensor that it may also write
    ASSAY_ARG_TILE_MAP,
    ASSAY_ARG_WINDOW_MAP,
} AssayArgKind;

typedef enum { ASSAY_SIGNED, ASSAY_UNSIGNED, ASSAY_FLOATING, ASSAY_TRUTH } AssayNumberKind;

// The arguments of a launch are either all named or all positional. Named ones are declared for the
// source, which then serves every API. A source with positional ones declares them itself: in GLES
// an argument's place in the list is its buffer binding and its uniform location, unless `binding`
// or `uniform` says otherwise. Vulkan has the same bindings, and all the numbers are its push
// constants, in their order.
typedef struct {
    AssayArgKind kind;
    const AssayTensor *tensor;
    AssayNumberKind number_kind;
    int size; // of one number, or of the local memory; for a named tensor, its views
    int count;
    double numbers[16];
    int binding;         // one more than the binding
    const char *uniform; // the name
} AssayArg;

// Named arguments.

static inline AssayArg assay_input(const char *name, const AssayTensor *tensor) {
    return (AssayArg){.kind = ASSAY_ARG_INPUT, .tensor = tensor, .uniform = name};
}

static inline AssayArg assay_output(const char *name, const AssayTensor *tensor) {
    return (AssayArg){.kind = ASSAY_ARG_OUTPUT, .tensor = tensor, .uniform = name};
}

// GLSL needs a storage block for each width at which it moves a tensor's bytes. Unless told
// otherwise, a tensor has the one or two views that suit its load() and store(). Other views change
// only the speed. On a device with too few blocks, the last tensors are left with one view each.
enum { ASSAY_WORDS = 4, ASSAY_PAIRS = 8, ASSAY_PACKETS = 16 };

static inline AssayArg assay_viewed(int views, AssayArg tensor) {
    tensor.size = views;
    return tensor;
}

static inline AssayArg assay_numbers(const char *name, AssayNumberKind kind, int count,
                                     const double *numbers) {
    AssayArg arg = {
        .kind = ASSAY_ARG_NUMBERS, .number_kind = kind, .size = 4, .count = count, .uniform = name};
    memcpy(arg.numbers, numbers, (size_t)count * sizeof *numbers);
    return arg;
}

static inline AssayArg assay_flag(const char *name, bool value) {
    const double number = value;
    return assay_numbers(name, ASSAY_TRUTH, 1, &number);
}

static inline AssayArg assay_int(const char *name, int value) {
    const double number = value;
    return assay_numbers(name, ASSAY_SIGNED, 1, &number);
}

static inline AssayArg assay_float(const char *name, float value) {
    const double number = (double)value;
    return assay_numbers(name, ASSAY_FLOATING, 1, &number);
}

// An int2.
static inline AssayArg assay_pair(const char *name, AssayPair pair) {
    const double numbers[] = {pair.width, pair.height};
    return assay_numbers(name, ASSAY_SIGNED, 2, numbers);
}

// These two are int4s.
static inline AssayArg assay_point(const char *name, AssayPoint at) {
    const double numbers[] = {at.x, at.y, at.z, at.n};
    return assay_numbers(name, ASSAY_SIGNED, 4, numbers);
}

static inline AssayArg assay_shape(const char *name, AssayShape shape) {
    const double numbers[] = {shape.width, shape.height, shape.channels, shape.batches};
    return assay_numbers(name, ASSAY_SIGNED, 4, numbers);
}

// Positional arguments.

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

// For CUDA from sm_90 on: a CUtensorMap of the tensor's four dimensions, whose rows must start on
// 16 bytes. A tile has so many rows of 128 bytes, swizzled by 128 bytes. It reads 0 past an edge.
static inline AssayArg assay_arg_tile_map(const AssayTensor *tensor, int rows) {
    return (AssayArg){.kind = ASSAY_ARG_TILE_MAP, .tensor = tensor, .count = rows};
}

// The same in the mode im2col, for an NHWC image. A tile's rows are pixels that lie `stride` apart,
// in a box whose corners are `first` and `last` from those of the image.
static inline AssayArg assay_arg_window_map(const AssayTensor *image, int rows, AssayPair first,
                                            AssayPair last, AssayPair stride) {
    return (AssayArg){.kind = ASSAY_ARG_WINDOW_MAP,
                      .tensor = image,
                      .count = rows,
                      .numbers = {first.width, first.height, last.width, last.height, stride.width,
                                  stride.height}};
}

typedef struct {
    const char *name;
    int value;
} AssayDefine;

// The source is compiled after its language's prelude, with LOCAL_X, LOCAL_Y and LOCAL_Z defined as
// the local size, and ENTRY_<entry> defined so that one file can hold several. Each set of defines
// and of tensors' types costs a build, so pass sizes as arguments.
//
// With named arguments, a file is NAME.gpu if there is one. Otherwise it is NAME.cl or NAME.comp.
typedef struct {
    const char *source; // an embedded file, less its suffix
    const char *entry;
    const char *uses; // more such files, parted by spaces, that come after the prelude
    AssayDefine defines[16];
    AssayArg args[ASSAY_MAX_ARGS];
    int global[3]; // work-items, rounded up here to whole groups; a dimension left out is 1
    int local[3];
    int shared_bytes; // for CUDA, the dynamic shared memory of a group
} AssayLaunch;

// Appends an argument. If the list is full, it takes the place of the last.
static inline void assay_add_arg(AssayLaunch *launch, AssayArg arg) {
    int count = 0;
    while (count < ASSAY_MAX_ARGS - 1 && launch->args[count].kind != ASSAY_ARG_END)
        count++;
    launch->args[count] = arg;
}

void assay_gpu_launch(AssayCall *call, const AssayLaunch *launch);

// Records a launch with a work-item for every `span` elements of each row of `shape`, however
// tall or narrow that is. It chooses the global and local sizes, defines SPAN, and appends `shape`
// to the arguments, under that name. The source finds its place with row_item() from the prelude. A
// power of two in local[0] asks for groups of that width.
void assay_gpu_launch_rows(AssayCall *call, const AssayLaunch *launch, AssayShape shape, int span);

// The same for an element-wise kernel, whose first two arguments are tensors of one shape. Dense
// tensors are launched as one long row.
void assay_gpu_map(AssayCall *call, const AssayLaunch *launch, int span);

// Records a step that runs on the host, inside the timed span, after the steps before it.
void assay_gpu_host_step(AssayCall *call, void (*step)(const AssayCall *call));

// The same for a step that does nothing but put work on `queue`, and does not wait for it. CUDA
// then records that work in a graph, so it is timed as launches are, without the host's part.
void assay_gpu_queue_step(AssayCall *call, void (*step)(const AssayCall *call));

// On CUDA, where such a step finds a tensor's first element on the device. Elsewhere it is NULL.
void *assay_gpu_address(const AssayCall *call, const AssayTensor *tensor);

// Device memory for `prepare` to ask for. Kept memory starts as a copy of `dense_data`.
const AssayTensor *assay_gpu_scratch(AssayCall *call, AssayType type, AssayShape shape);
const AssayTensor *assay_gpu_keep(AssayCall *call, AssayType type, AssayShape shape,
                                  const void *dense_data);

// Copies between a host tensor and a device tensor, either way. For host steps.
void assay_gpu_transfer(const AssayCall *call, const AssayTensor *dst, const AssayTensor *src);

typedef struct {
    bool is_gles;     // its sources are GLSL ES, as they are on Vulkan too
    bool is_software; // the CPU stands in for a GPU
    int max_group;    // work-items; see assay_gpu_group()
    int local_memory; // bytes
    const char *vendor;
    void *queue; // the cl_command_queue or the CUstream, for a host step that calls another library
    bool has_few_registers; // a work-item has about 64
    bool is_vulkan;
    bool is_cuda;
    int units; // CUDA's multiprocessors, or OpenCL's compute units; 0 where the API does not tell
} AssayGpuInfo;

AssayGpuInfo assay_gpu_info(const AssayCall *call);

// Whether the device has a feature, of those that a row's `features` may name.
bool assay_gpu_has(const AssayCall *call, const char *feature);

// Halves a wanted number of work-items until a group may have so many. Only a built kernel shows
// whether its registers and its local memory suit a group. If they do not, the call is released and
// prepared again with a lower `max_group`. A launch that is then still too large skips the case.
static inline int assay_gpu_group(const AssayCall *call, int wanted) {
    const int most = assay_gpu_info(call).max_group;
    while (wanted > most && wanted > 1)
        wanted /= 2;
    return wanted;
}

#endif
