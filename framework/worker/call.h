// A kernel prepared on one set of tensors.
#ifndef ASSAY_WORKER_CALL_H
#define ASSAY_WORKER_CALL_H

#include "worker/buffer.h"
#include "worker/device/images.h"
#include "worker/instance.h"
#include "worker/kernel.h"
#include "worker/registers.h"

// Memory that the kernel asked for.
typedef struct {
    Buffer *buffer;
    char *data;
    size_t size;
    bool is_scratch;
    size_t head;     // the bytes of canary before it
    uint16_t canary; // repeated on both sides of it

    // On a device.
    void *handle; // starts at `data`, so with a `head` it is a view of the buffer
    AssayTensor *tensor;
} Allocation;

// Which other calls may have the same scratch memory.
typedef enum {
    SCRATCH_PRIVATE,
    SCRATCH_AFTER_GUARD, // none; and all host memory starts, rather than ends, at an unmapped page
    SCRATCH_FOR_LIKE,    // those that ask for the same sizes
    SCRATCH_FOR_ALL,     // so its canaries last only until another call is prepared or run
} ScratchSharing;

// One of the first three is set.
typedef struct {
    void *launch;
    void (*on_host)(const AssayCall *call);
    ImageCopy copy;

    char *description; // of a launch, if the device was asked for that
} Step;

typedef struct {
    AssayCall base;
    const Kernel *kernel;
    const Instance *instance;
    const AssayTensor *tensors;
    Device *device;
    Allocation *allocations;
    Step *steps;
    Images images;
    int allocation_count, step_count;
    int max_group;         // that its plan may use; with 0, the device's
    int fitting_group;     // less than that if the device wants it planned again
    int error_model;       // as AssayElement numbers them, with OTHER_ROUNDING if the device has it
    double share_computed; // of the operator's flops, by that model's algorithm
    uint32_t half_images;  // a bit for each F16 tensor that a launch stores to as an F16 image
    bool has_host_steps;
    bool has_copies; // it works on copies of its tensors
    bool is_tuned;   // it has asked for some of its kernel's tuning
    ScratchSharing sharing;

    // For a kernel that works on converted copies of its inputs: renews them, untimed.
    void (*refresh)(const AssayCall *call);
} Call;

static inline Call *call_of(const AssayCall *call) {
    return (Call *)call;
}

// The instance and the tensors must outlive the call. Faults go to problem_report().
Call *call_prepare(const Kernel *kernel, Device *device, const Instance *instance,
                   const AssayTensor *tensors, int threads, ScratchSharing sharing);
void call_free(Call *call);

// Returns NULL, with a problem reported, if the device has no room. `name` is for messages; it must
// last, and may be NULL.
Allocation *call_allocate(Call *call, Device *device, size_t size, bool is_scratch,
                          const char *name);

void call_free_allocations(Call *call);

void allocation_poison(const Allocation *allocation, int byte);
void call_poison_scratch(const Call *call, int byte);

// Reports a problem if the kernel wrote just outside the memory that it asked for.
void call_check_allocations(const Call *call);

// Runs the kernel `count` times, and does not wait for a device.
void call_repeat(const Call *call, int64_t count);

// Runs it once to the end, and checks that it leaves the machine's state as it found it.
void call_run_checked(const Call *call, Rubbish rubbish);

// Tells the kernel's OpenMP, if it has any, how many threads to use until it is told again.
void call_set_threads(const Call *call);

// For a call that `has_copies`: these renew the copies, and fetch the outputs from them.
void call_carry_in(const Call *call);
void call_carry_out(const Call *call);

void call_add_launch(Call *call, Launch *launch);
void call_add_host_step(Call *call, void (*step)(const AssayCall *call));
void call_add_queue_step(Call *call, void (*step)(const AssayCall *call));

// Runs the launches that have been added so far, once and to the end, and drops them.
void call_spend_launches(Call *call);

#endif
