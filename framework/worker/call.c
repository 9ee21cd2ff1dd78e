#include "worker/call.h"

#include "core/base.h"
#include "core/tuning.h"
#include "worker/kernel_threads.h"
#include "worker/problem.h"

#include <stdlib.h>
#include <string.h>

enum { ALLOCATION_ALIGNMENT = 64, ALLOCATION_CANARY = 0xA5, LEAST_LONG_LOOP_WORK = 4096 };

// A tuning that breaks a manifest's expression only fails, so that the tuner's search goes on. One
// that the kernel never reads is skipped.
static void judge_tuning(const Call *call) {
    char *message = NULL;
    const Status status = problem_take(&message);
    if (status != STATUS_PASSED)
        problem_report(status == STATUS_BAD_INPUT ? STATUS_FAILED : status, "%s", message);
    else if (!call->kernel->binding && !call->is_tuned)
        problem_report(STATUS_SKIPPED, "it has no use for %s on this case", call->kernel->tuning);
    free(message);
}

static void note_row(const AssayCall *call, const AssayKernel *row) {
    if (row->difference)
        assay_note(call, "differs from the reference: %s", row->difference);
    if (row->work != ASSAY_SAME_WORK)
        assay_note(call, "does %s work than the operator, so its time is not like for like",
                   WORK_NAMES[row->work]);
    if (row->tolerance > 0)
        assay_note(call, "checked with a tolerance of %g", row->tolerance);
    if (row->outliers > 0)
        assay_note(call, "checked on ordinary data only, and %g%% of an output may differ",
                   100 * row->outliers);
    if (row->overwrite > 0)
        assay_note(call, "may write %d bytes past the end of each row", row->overwrite);
}

static void note_host_steps(const Call *call) {
    for (int i = 0; i < call->step_count; i++)
        if (call->steps[i].on_host)
            assay_note(&call->base, "step %d of %d runs on the host, and is part of its time",
                       i + 1, call->step_count);
}

static void find_share_computed(Call *call) {
    const AssayOperator *op = call->instance->op;
    call->share_computed = op->share_computed ? op->share_computed(call->base.args, NULL) : 1;
    if (!op->share_computed || call->error_model == 0)
        return;
    char model[WORD_SIZE];
    const char *models = op->error_models;
    for (int i = 0; i < call->error_model; i++)
        next_word(&models, model);
    const double share = op->share_computed(call->base.args, model);
    if (share != call->share_computed)
        assay_note(&call->base,
                   "its GFLOP/s are those of the direct sum; %s makes %.0f%% of those products",
                   model, 100 * share);
    call->share_computed = share;
}

Call *call_prepare(const Kernel *kernel, Device *device, const Instance *instance,
                   const AssayTensor *tensors, int threads, ScratchSharing sharing) {
    Call *call = allocate(1, sizeof *call);
    *call = (Call){.base = {.args = instance_args(instance, tensors), .threads = threads},
                   .kernel = kernel,
                   .instance = instance,
                   .tensors = tensors,
                   .device = device,
                   .has_copies = kernel->row.copy_in || kernel->row.copy_out,
                   .sharing = sharing};
    assay_set_error_model(&call->base, kernel->row.error_model);
    note_row(&call->base, &kernel->row);
    call_set_threads(call);
    kernel_code_begin();
    if (kernel->row.prepare)
        kernel->row.prepare(&call->base);
    if (!device)
        kernel_code_end((ThreadOrigin){kernel, threads});
    note_host_steps(call);
    find_share_computed(call);
    if (kernel->tuning)
        judge_tuning(call);
    if (device ? call->step_count == 0 : !kernel->row.run)
        problem_report(STATUS_FAILED, device ? "it launches nothing" : "its row has no `run`");
    // The benchmark may prepare a call again between samples and time it at once, so its copies of
    // the inputs must be filled here.
    if (kernel->row.copy_in && !problem_pending())
        kernel->row.copy_in(&call->base);
    return call;
}

void assay_set_error_model(AssayCall *call, const char *name) {
    const AssayOperator *op = call_of(call)->instance->op;
    call_of(call)->error_model = name ? find_word(op->error_models, name) + 1 : 0;
    if (name && call_of(call)->error_model == 0)
        problem_report(STATUS_FAILED, "%s has no error model '%s'", op->name, name);
    else if (name)
        assay_note(call, "checked by the error model %s", name);
}

int assay_tuned(AssayCall *call, const char *name, int usual) {
    char value[WORD_SIZE];
    if (!tuning_value(call_of(call)->kernel->tuning, name, value))
        return usual;
    call_of(call)->is_tuned = true;
    return (int)strtol(value, NULL, 10);
}

static void drop_steps(Call *call) {
    for (int i = 0; i < call->step_count; i++)
        if (call->steps[i].launch)
            call->device->calls->unbind(call->steps[i].launch);
    free(call->steps);
    call->steps = NULL;
    call->step_count = 0;
}

void call_free(Call *call) {
    if (!call)
        return;
    if (call->kernel->row.release)
        call->kernel->row.release(&call->base);
    drop_steps(call);
    for (int i = 0; i < call->allocation_count; i++) {
        buffer_release(call->allocations[i].buffer);
        free(call->allocations[i].tensor);
    }
    free(call->allocations);
    free((void *)call->base.args);
    free(call);
}

static size_t round_to_alignment(size_t size) {
    return (size + ALLOCATION_ALIGNMENT - 1) / ALLOCATION_ALIGNMENT * ALLOCATION_ALIGNMENT;
}

// The bytes of canary after an allocation. Host memory ends at an unmapped page, so it needs only
// what alignment leaves. A device has no such page, and gets more.
static size_t tail_size(const Device *device, size_t size) {
    const bool is_guarded = !device || device->checks_bounds;
    return round_to_alignment(size) - size + (is_guarded ? 0 : ALLOCATION_ALIGNMENT);
}

static uint64_t scratch_key(const Call *call, const Device *device, size_t size) {
    uint64_t place = 1;
    for (int i = 0; i < call->allocation_count; i++)
        place += call->allocations[i].is_scratch;
    // A device that checks bounds has buffers of exact sizes.
    if (call->sharing == SCRATCH_FOR_ALL && !(device && device->checks_bounds))
        return place;
    return call->sharing == SCRATCH_PRIVATE ? 0 : hash_bytes(place, &size, sizeof size);
}

Allocation *call_allocate(Call *call, Device *device, size_t size, bool is_scratch,
                          const char *name) {
    const size_t tail = tail_size(device, size);
    const uint64_t key = is_scratch ? scratch_key(call, device, size) : 0;
    const char *kind = is_scratch ? "its scratch memory" : "its kept memory";
    Buffer *buffer = buffer_acquire(device, size + tail + (device ? 0 : ALLOCATION_ALIGNMENT), key,
                                    name ? name : kind);
    if (!buffer)
        return NULL;
    char *data = device ? buffer->start : buffer->end - tail - size;
    memset(data + size, ALLOCATION_CANARY, tail);
    if (!device)
        memset(data - ALLOCATION_ALIGNMENT, ALLOCATION_CANARY, ALLOCATION_ALIGNMENT);
    else if (tail > 0)
        device->calls->write(buffer->handle, size, data + size, tail);
    APPEND(call->allocations, call->allocation_count,
           ((Allocation){buffer, data, size, is_scratch, NULL}));
    return &call->allocations[call->allocation_count - 1];
}

static void *allocate_on_host(AssayCall *call, size_t bytes, bool is_scratch) {
    const Allocation *allocation = call_allocate(call_of(call), NULL, bytes, is_scratch, NULL);
    if (!allocation)
        die_out_of_memory();
    return allocation->data;
}

void *assay_keep(AssayCall *call, size_t bytes) {
    return memset(allocate_on_host(call, bytes, false), 0, bytes);
}

void *assay_scratch(AssayCall *call, size_t bytes) {
    return allocate_on_host(call, bytes, true);
}

void allocation_poison(const Allocation *allocation, int byte) {
    const Buffer *buffer = allocation->buffer;
    memset(allocation->data, byte, allocation->size);
    if (buffer->handle)
        buffer->device->calls->write(buffer->handle, 0, allocation->data, allocation->size);
}

void call_poison_scratch(const Call *call, int byte) {
    for (int i = 0; i < call->allocation_count; i++)
        if (call->allocations[i].is_scratch)
            allocation_poison(&call->allocations[i], byte);
}

static bool canary_lives(const char *start, const char *end) {
    while (start < end && *start == (char)ALLOCATION_CANARY)
        start++;
    return start == end;
}

void call_check_allocations(const Call *call) {
    for (int i = 0; i < call->allocation_count; i++) {
        const Allocation *allocation = &call->allocations[i];
        const Device *device = allocation->buffer->device;
        char *end = allocation->data + allocation->size;
        const size_t tail = tail_size(device, allocation->size);
        if (device && tail > 0)
            device->calls->read(allocation->buffer->handle, allocation->size, end, tail);
        if (!device && !canary_lives(allocation->data - ALLOCATION_ALIGNMENT, allocation->data))
            problem_report(STATUS_FAILED, "writes before the start of %s",
                           allocation->buffer->name);
        if (!canary_lives(end, end + tail))
            problem_report(STATUS_FAILED, "writes past the end of %s", allocation->buffer->name);
    }
}

void call_repeat(const Call *call, int64_t count) {
    if (!call->device) {
        void (*const run)(const AssayCall *) = call->kernel->row.run;
        for (int64_t i = 0; i < count; i++)
            run(&call->base);
        return;
    }
    for (int64_t i = 0; i < count && !problem_pending(); i++) {
        for (const Step *step = call->steps; step < call->steps + call->step_count; step++) {
            if (step->launch)
                call->device->calls->enqueue(step->launch, i == 0 || i == count - 1);
            else
                step->on_host(&call->base);
        }
    }
}

void call_set_threads(const Call *call) {
    if (call->kernel->set_openmp_threads)
        call->kernel->set_openmp_threads(call->base.threads);
}

static void carry_images(const Call *call, bool back) {
    for (const Step *step = call->steps; step < call->steps + call->step_count; step++)
        if (step->launch && call->device->calls->copy_images)
            call->device->calls->copy_images(step->launch, back);
}

static void renew_copies(const Call *call) {
    if (call->refresh)
        call->refresh(&call->base);
    if (call->kernel->row.copy_in)
        call->kernel->row.copy_in(&call->base);
}

static void fetch_copies(const Call *call) {
    if (call->kernel->row.copy_out && !problem_pending())
        call->kernel->row.copy_out(&call->base);
}

void call_carry_in(const Call *call) {
    renew_copies(call);
    carry_images(call, false);
}

void call_carry_out(const Call *call) {
    carry_images(call, true);
    fetch_copies(call);
}

// llvmpipe cuts long loops short. In a small case that can only be an endless loop, and in a large
// one it may be the driver's limit.
static void check_loops(const Call *call) {
    const DeviceCalls *device = call->device->calls;
    if (!call->kernel->binding || !device->loops_were_cut || !device->loops_were_cut())
        return;
    if (call->instance->plan.flops + call->instance->plan.bytes < LEAST_LONG_LOOP_WORK)
        problem_report(STATUS_FAILED, "has a loop that does not end");
    else
        problem_report(STATUS_SKIPPED, "this driver ends a shader's loops after 65,535 rounds");
}

static void launch_once(const Call *call) {
    call_repeat(call, 1); // outside a timed span, a launch copies its own images
    call->device->calls->finish();
    check_loops(call);
}

void call_spend_launches(Call *call) {
    launch_once(call);
    drop_steps(call);
}

void call_run_checked(const Call *call, Rubbish rubbish) {
    call_set_threads(call);
    renew_copies(call);
    if (call->device) {
        launch_once(call);
    } else {
        RegisterCall frame;
        register_call_begin(&frame, (void (*)(void))call->kernel->row.run);
        register_call_add(&frame, (uintptr_t)&call->base, false, false);
        register_call_check(&frame, rubbish);
    }
    fetch_copies(call);
}

static const char *name_of_tensor(const Call *call, const AssayTensor *tensor) {
    for (int i = 0; tensor && i < call->instance->tensor_count; i++)
        if (call->tensors[i].data == tensor->data)
            return call->instance->op->tensors[i].name;
    return "its own memory";
}

void call_add_launch(Call *call, const Launch *launch) {
    if (!call->device)
        problem_report(STATUS_FAILED, "only a kernel for a device can launch");
    for (const AssayArg *arg = launch->args; arg < launch->args + launch->arg_count; arg++) {
        if (arg->kind != ASSAY_ARG_IMAGE)
            continue;
        call->has_copies = true;
        assay_note(&call->base, "not timed: copying %s to or from an image",
                   name_of_tensor(call, arg->tensor));
    }
    void *bound = call->device && !problem_pending() ? call->device->calls->bind(launch) : NULL;
    if (bound)
        APPEND(call->steps, call->step_count, ((Step){.launch = bound}));
}
