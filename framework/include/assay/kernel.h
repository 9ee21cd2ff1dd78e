// A kernel's row in the registry, and what the framework offers a kernel while it runs.
#ifndef ASSAY_KERNEL_H
#define ASSAY_KERNEL_H

#include <assay/operator.h>

// One kernel bound to one case.
typedef struct {
    const void *args; // the operator's struct
    int threads;
    void *state; // the kernel's own, for `prepare` to set
} AssayCall;

// How a kernel's work compares with the operator's. A library that leaves a part out does less, and
// one that needs several calls for the operator's one does more.
typedef enum { ASSAY_SAME_WORK, ASSAY_LESS_WORK, ASSAY_MORE_WORK } AssayWork;

typedef struct {
    const char *op;
    // "GPU" stands for CL, GLES, Vulkan and CUDA. "SVE128", "SVE256" and "SVE512" stand for SVE
    // where its vectors have so many bits, and are left out elsewhere.
    const char *backend;
    const char *variant;

    // `prepare` is not timed. It may read constant inputs, and no others. A GPU kernel has no
    // `run`: its `prepare` records the launches (see gpu.h). One that has it gets host memory.
    void (*prepare)(AssayCall *call);
    void (*run)(const AssayCall *call);
    void (*release)(AssayCall *call); // for what `prepare` got from another library

    // An expression such as "DataType == F32 and K % 4 == 0"; NULL for all cases. Several rows may
    // make up one kernel, under one name, if no case is supported by two of them.
    const char *supports;
    const char *features; // CPU features beyond the backend's own, parted by spaces

    // Edge cases are generated round these, along the operator's axes.
    int tile[ASSAY_MAX_AXES];
    int block[ASSAY_MAX_AXES]; // a cache block, or any other size at which the code changes course

    int overread; // bytes that it may read past the end of a tensor
    int align;    // bytes that it needs of each tensor's base and pitch
    bool dense;   // it cannot take strides

    // For a kernel that updates an output in place, as BLAS does: what the output holds at the
    // start, as in "dst=c" or "dx=0 dy=0".
    const char *init;

    const char *on_host; // a tensor that a device's kernel takes in host memory

    const char *error_model; // one of the operator's `error_models`, if not the usual one

    // For another library's kernel whose meaning is not quite the operator's: how it differs, and
    // the absolute error that this may cause. Every result then says so.
    const char *difference;
    double tolerance;

    // Where a difference is rare but may be of any size, as with a rule for ties: the share of an
    // output's elements or entries that may be wrong. Such a kernel gets ordinary data only.
    double outliers;

    // For a library that works on copies in formats of its own: these carry the inputs there and
    // the outputs back. They are called round each checked run, and are not timed.
    void (*copy_in)(const AssayCall *call);
    void (*copy_out)(const AssayCall *call);

    // What --enable-tuner may search, as in "Tile=16,32,64 Unroll=1,4"; see assay_tuned().
    const char *tune;

    int overwrite; // bytes that it may write into the padding after each row of an output

    AssayWork work; // unless it is the same, the kernel's time is not like for like
} AssayKernel;

// Memory for `prepare` to ask for. It is aligned to 64 bytes, and freed with the call. What
// `prepare` writes to kept memory stays there; scratch is poisoned before each checked run.
void *assay_keep(AssayCall *call, size_t bytes);
void *assay_scratch(AssayCall *call, size_t bytes);

// For `prepare`: the value that the tuner has for one of the row's `tune`, or else `usual`.
int assay_tuned(AssayCall *call, const char *name, int usual);

#define ASSAY_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

// A line for the case's result, such as the variant that `default` chose.
void assay_note(const AssayCall *call, const char *format, ...) ASSAY_PRINTF(2);

// For a `prepare` that chooses an algorithm by shape, and so takes its error model.
void assay_set_error_model(AssayCall *call, const char *name);

// Fails the case; or skips it, because it lies past a limit of the device. Both return.
void assay_fail(const AssayCall *call, const char *format, ...) ASSAY_PRINTF(2);
void assay_skip(const AssayCall *call, const char *format, ...) ASSAY_PRINTF(2);

// Whether this CPU has all of the features, which are parted by spaces.
bool assay_cpu_has(const char *features);

// The items from `first` up to `end`, to be done by thread number `thread`.
typedef struct {
    int first, end, thread;
} AssayRange;

// The part of `count` items that falls to one of so many threads.
static inline AssayRange assay_share(int count, int thread, int threads) {
    return (AssayRange){(int)((int64_t)count * thread / threads),
                        (int)((int64_t)count * (thread + 1) / threads), thread};
}

typedef void AssayTask(const AssayCall *call, AssayRange range);

// Shares `count` items evenly among the call's threads, and waits for them all.
void assay_parallel(const AssayCall *call, int count, AssayTask *task);

// The same for a task that needs more than the call: it gets `context` in the call's place.
typedef void AssayContextTask(const void *context, AssayRange range);
void assay_parallel_with(const AssayCall *call, int count, AssayContextTask *task,
                         const void *context);

// Applies `span` to matching stretches of `count` elements in two tensors of one shape, on the
// call's threads. Dense tensors are one long stretch, whatever their width.
typedef void AssaySpan(const void *args, void *dst, const void *src, int count);
void assay_map(const AssayCall *call, const AssayTensor *dst, const AssayTensor *src,
               AssaySpan *span);

// The same for a span that needs more than the operator's struct: it gets `context` as its `args`.
void assay_map_with(const AssayCall *call, const AssayTensor *dst, const AssayTensor *src,
                    AssaySpan *span, const void *context);

void assay_register_kernels(int abi_version, const AssayKernel *rows, int count);

// Registers the file's kernels, each given as an AssayKernel's initialiser.
#define ASSAY_KERNELS(...)                                                                    \
    ASSAY_ON_LOAD(register_kernels) {                                                         \
        static const AssayKernel assay_kernels[] = {__VA_ARGS__};                             \
        assay_register_kernels(ASSAY_ABI_VERSION, assay_kernels, ASSAY_COUNT(assay_kernels)); \
    }

#endif
