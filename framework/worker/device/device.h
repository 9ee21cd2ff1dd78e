// What the worker needs of a device, whatever its API. Every fault goes to problem_report().
#ifndef ASSAY_WORKER_DEVICE_DEVICE_H
#define ASSAY_WORKER_DEVICE_DEVICE_H

#include "core/binding.h"

#include <assay/gpu.h>

// What a manifest gives for an argument, beyond what an AssayArg can hold.
typedef struct {
    const BoundArg *bound;
    const char *name; // of its tensor or memory
    Number *numbers;
    int count;
    char *braces; // how they nest, as in "#" or "{#,{#,#}}"
    ImageRequest image;
} Given;

// An image, and how a tensor's elements lie in it.
typedef struct {
    ImageKind kind;
    ImageFormat format;
    int size[3];
    bool is_flat; // the elements follow one another, so `pack` and `order` do not apply
    char pack, order[5];
} ImageForm;

typedef struct Images Images;

typedef struct {
    const char *prelude; // NULL for a user's source, which stands alone
    const char *dialect; // for named arguments, which are declared after it; or else NULL
    const char *uses;    // the text that comes between those and the source
    const char *source, *file_name, *entry;
    size_t binary_size;  // of the source, if it is compiled code and no text
    const char *defines; // "#define" lines
    const char *flags;   // for the compiler
    const AssayArg *args;
    const Given *given; // for each of them; NULL if the launch is not a manifest's
    int arg_count;
    Images *images;          // of the call
    int global[3], local[3]; // a local size of 0 is left to the driver, or to the shader
    int shared_bytes;        // for CUDA, those of a group that the source leaves open
    int *fitting_group;      // of the call; see launch_ask_for_group()

    // Where the user's manifest gives these, for messages.
    const char *entry_origin, *args_origin, *uniforms_origin, *push_origin;
} Launch;

// The status of a launch whose source or arguments are wrong whatever the case.
static inline Status launch_fault(const Launch *launch) {
    return launch->prelude ? STATUS_FAILED : STATUS_BAD_INPUT;
}

// The place of the argument that a manifest or a positional plan gives this name, or -1.
static inline int find_named_arg(const Launch *launch, const char *name) {
    for (int i = 0; name && i < launch->arg_count && !launch->dialect; i++)
        if (text_equal(launch->args[i].uniform, name))
            return i;
    return -1;
}

// When one launch ran, by the device's clock.
typedef struct {
    const char *name;
    int64_t start, end;
} Stamp;

typedef struct {
    int mhz;                        // or 0
    char slowed_by[SLOWED_BY_SIZE]; // why it is held below its usual speed, or empty
} DeviceClock;

enum { MAX_STAMPS = 64, COPY_UNIT = 16 };

typedef struct {
    void *(*create_buffer)(size_t size);
    void (*free_buffer)(void *buffer);
    void (*write)(void *buffer, size_t offset, const void *bytes, size_t size);
    void (*read)(void *buffer, size_t offset, void *bytes, size_t size);

    // Part of a buffer, to be used and freed as one. It may be NULL.
    void *(*create_view)(void *buffer, size_t offset, size_t size);

    // A view that ends at unmapped memory, as a buffer starts at it. It takes the buffer's place,
    // and is freed as one. It is NULL for a device that has no such guards.
    void *(*create_end_view)(void *buffer, size_t size);

    // Where host code finds the buffer's first byte on the device. It may be NULL.
    uint64_t (*address)(const void *buffer);

    // Queues a copy of the first `size` bytes, a multiple of COPY_UNIT. A timer sees it as it does
    // a launch.
    void (*copy)(void *dst, void *src, size_t size, bool stamped);

    // `bind` builds the source if it is new, and returns NULL on a fault.
    void *(*bind)(const Launch *launch);
    void (*unbind)(void *bound);
    void (*enqueue)(void *bound, bool stamped);
    void (*finish)(void);

    // Binds host code that only queues work, to be enqueued as a launch is. It may be NULL.
    void *(*bind_step)(void (*step)(const AssayCall *call), const AssayCall *call);

    // Hands the driver all that is held back, before a step on the host. It may be NULL.
    void (*flush)(void);

    // `stop_timer` waits for the work and returns the number of stamps, 0 if it has no timer.
    void (*start_timer)(void);
    int (*stop_timer)(Stamp stamps[MAX_STAMPS]);

    // An IMAGE_1D_BUFFER is a view of `buffer`, and is never copied. A fault gives NULL.
    void *(*create_image)(const ImageForm *form, void *buffer);
    void (*free_image)(void *image);

    // Queues a copy of all texels from a buffer, where they have no gaps, or `back` to it.
    void (*copy_image)(void *image, const ImageForm *form, void *buffer, size_t offset, bool back,
                       bool stamped);

    // It may be NULL.
    DeviceClock (*read_clock)(void);

    // Adds what the driver tells of a launch that has just been bound; see description.h. It may be
    // NULL.
    void (*describe)(const Launch *launch, void *bound, char **description);
} DeviceCalls;

// device_limits.c gives their units.
typedef enum {
    LIMIT_GROUP,
    LIMIT_GROUP_X,
    LIMIT_GROUP_Y,
    LIMIT_GROUP_Z,
    LIMIT_LOCAL_MEMORY,
    LIMIT_STORAGE_BLOCKS,
    LIMIT_STORAGE_BINDINGS,
    LIMIT_UNIFORM_LOCATIONS,
    LIMIT_CONSTANT_BUFFERS,
    LIMIT_CONSTANT_BINDINGS,
    LIMIT_CONSTANT_BYTES,
    LIMIT_UNIFORM_COMPONENTS,
    LIMIT_IMAGES,
    LIMIT_IMAGE_UNITS,
    LIMIT_SAMPLERS,
    LIMIT_TEXTURE_UNITS,
    LIMIT_ATOMIC_COUNTERS,
    LIMIT_PUSH_BYTES,
    LIMIT_DESCRIPTOR_SETS,
    LIMIT_COUNT,
} Limit;

// Where a device departs from IEEE 754, as its API allows.
typedef struct {
    bool rounds_otherwise; // than to the nearest F32, with ties to even
    bool loses_nan;
    bool flushes_halves; // it takes a subnormal F16 for zero, as it packs or unpacks it
    bool keeps_infinities_if_asked;
} Arithmetic;

typedef struct {
    const char *backend;
    char name[256], vendor[128], driver[256];
    char *extensions; // parted by spaces
    AssayGpuInfo info;
    int64_t limits[LIMIT_COUNT]; // 0 for one that its API lacks
    Arithmetic arithmetic;
    size_t max_buffer;
    bool checks_bounds;      // it reports any access outside a buffer
    bool is_emulated;        // so its times mean nothing
    bool describes_launches; // as they are bound
    int64_t build_ns;        // spent compiling so far
    int64_t setup_ns; // of the timed span, spent preparing its launches while the device waited
    void *cut_loops;  // the buffer of glsl/loop_probe.h; or NULL
    const DeviceCalls *calls;
} Device;

// Whether the argument is a buffer and its layout.
static inline bool arg_is_tensor(const AssayArg *arg) {
    return arg->kind == ASSAY_ARG_TENSOR || arg->kind == ASSAY_ARG_INPUT ||
           arg->kind == ASSAY_ARG_OUTPUT;
}

static inline size_t tensor_byte_offset(const AssayTensor *tensor) {
    return (size_t)tensor->offset * (size_t)assay_types[tensor->type].size;
}

// The int4 that goes with such an argument.
static inline void tensor_layout_vector(const AssayTensor *tensor, int32_t vector[4]) {
    vector[0] = (int32_t)tensor->offset;
    vector[1] = (int32_t)tensor->stride;
    vector[2] = (int32_t)tensor->plane_stride;
    vector[3] = (int32_t)tensor->batch_stride;
}

#endif
