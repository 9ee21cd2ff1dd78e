#include "worker/call.h"

#include "core/base.h"
#include "core/tuning.h"
#include "worker/device/compile_watch.h"
#include "worker/device/description.h"
#include "worker/device/glsl/loop_probe.h"
#include "worker/kernel_threads.h"
#include "worker/problem.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_LONG_LOOP_WORK = 4096 };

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

// NULL if it stands for memory of the kernel's own.
static const char *tensor_of_image(const Call *call, const Image *image) {
    if (image->name)
        return image->is_of_memory ? NULL : image->name;
    for (int i = 0; i < call->instance->tensor_count; i++)
        if (call->tensors[i].data == image->tensor.data)
            return call->instance->op->tensors[i].name;
    return NULL;
}

static void note_steps(const Call *call) {
    for (int i = 0; i < call->step_count; i++) {
        const Step *step = &call->steps[i];
        if (step->on_host)
            assay_note(&call->base, "step %d of %d runs on the host, and is part of its time",
                       i + 1, call->step_count);
        else if (step->copy.image)
            assay_note(&call->base, "step %d of %d copies %s %s an image, and is part of its time",
                       i + 1, call->step_count,
                       step->copy.image->name ? step->copy.image->name : "a tensor",
                       step->copy.back ? "from" : "to");
    }
}

static void note_images(Call *call) {
    for (int i = 0; i < call->images.count; i++) {
        const Image *image = call->images.all[i];
        const char *tensor = tensor_of_image(call, image);
        const bool is_copy = image->is_used && !image_is_view(image);
        call->has_copies |= is_copy;
        if (is_copy && tensor)
            assay_note(&call->base, "not timed: copying %s to or from an image", tensor);
        char format[WORD_SIZE];
        image_format_name(image->form.format, format);
        if (image->name)
            assay_note(&call->base, "%s is an %s in the format %s", image->name,
                       image_kind_name(image->form.kind), format);
    }
}

static void check_extensions(const Device *device, const char *wanted) {
    for (char name[WORD_SIZE]; next_word(&wanted, name);)
        if (find_word(device->extensions, name) < 0)
            problem_report(STATUS_SKIPPED, "the device lacks %s", name);
}

static void find_share_computed(Call *call) {
    const AssayOperator *op = call->instance->op;
    call->share_computed = op->share_computed ? op->share_computed(call->base.args, NULL) : 1;
    const int place = call->error_model % OTHER_ROUNDING;
    if (!op->share_computed || place == 0)
        return;
    char model[WORD_SIZE];
    const char *models = op->error_models;
    for (int i = 0; i < place; i++)
        next_word(&models, model);
    const double share = op->share_computed(call->base.args, model);
    if (share != call->share_computed)
        assay_note(&call->base,
                   "its GFLOP/s are those of the direct sum; %s makes %.0f%% of those products",
                   model, 100 * share);
    call->share_computed = share;
}

static void note_arithmetic(const Call *call) {
    bool has_reals = false;
    for (int i = 0; i < call->instance->tensor_count; i++)
        has_reals |= assay_types[call->tensors[i].type].is_float;
    if (call->device->arithmetic.rounds_otherwise)
        assay_note(&call->base, "this device does not round to nearest, so the bounds are wider");
    if (call->device->arithmetic.loses_nan && has_reals)
        assay_note(&call->base, "this device does not keep NaN, so none is asked of it");
}

static Call *prepare_once(const Call *blank) {
    const Kernel *kernel = blank->kernel;
    const Device *device = blank->device;
    Call *call = duplicate(blank, sizeof *blank);
    call->base.args = instance_args(call->instance, call->tensors);
    assay_set_error_model(&call->base, kernel->row.error_model);
    note_row(&call->base, &kernel->row);
    if (device) {
        check_extensions(device, kernel->row.features);
        note_arithmetic(call);
    }
    call_set_threads(call);
    kernel_code_begin();
    if (kernel->row.prepare)
        kernel->row.prepare(&call->base);
    if (!device)
        kernel_code_end((ThreadOrigin){kernel, call->base.threads});
    note_steps(call);
    note_images(call);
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

static bool must_plan_again(const Call *call) {
    return call->fitting_group < call->max_group;
}

Call *call_prepare(const Kernel *kernel, Device *device, const Instance *instance,
                   const AssayTensor *tensors, int threads, ScratchSharing sharing) {
    Call blank = {.base.threads = threads,
                  .kernel = kernel,
                  .instance = instance,
                  .tensors = tensors,
                  .device = device,
                  .images = {device},
                  .fitting_group = device ? device->info.max_group : 0,
                  .has_copies = kernel->row.copy_in || kernel->row.copy_out,
                  .sharing = sharing};
    const size_t mark = notes_mark();
    for (;;) {
        blank.max_group = blank.fitting_group;
        Call *call = prepare_once(&blank);
        if (!must_plan_again(call))
            return call;
        blank.fitting_group = call->fitting_group;
        call_free(call);
        problem_forget();
        notes_rewind(mark);
    }
}

void assay_set_error_model(AssayCall *call, const char *name) {
    const AssayOperator *op = call_of(call)->instance->op;
    const Device *device = call_of(call)->device;
    const int place = name ? find_word(op->error_models, name) + 1 : 0;
    call_of(call)->error_model =
        place + (device && device->arithmetic.rounds_otherwise ? OTHER_ROUNDING : 0);
    if (name && place == 0)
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
    for (int i = 0; i < call->step_count; i++) {
        if (call->steps[i].launch)
            call->device->calls->unbind(call->steps[i].launch);
        free(call->steps[i].description);
    }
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
    images_free(&call->images);
    call_free_allocations(call);
    free((void *)call->base.args);
    free(call);
}

static void take_host_step(const Call *call, const Step *step) {
    if (call->device->calls->flush)
        call->device->calls->flush();
    step->on_host(&call->base);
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
            else if (step->copy.image)
                images_copy(&call->images, step->copy, i == 0 || i == count - 1);
            else
                take_host_step(call, step);
        }
    }
}

void call_set_threads(const Call *call) {
    if (call->kernel->set_openmp_threads)
        call->kernel->set_openmp_threads(call->base.threads);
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
    images_carry(&call->images, false);
}

void call_carry_out(const Call *call) {
    images_carry(&call->images, true);
    fetch_copies(call);
}

// llvmpipe cuts long loops short. In a small case that can only be an endless loop, and in a large
// one it may be the driver's limit.
static void check_loops(const Call *call) {
    if (!call->kernel->binding || !loop_probe_take(call->device))
        return;
    if (call->instance->plan.flops + call->instance->plan.bytes < LEAST_LONG_LOOP_WORK)
        problem_report(STATUS_FAILED, "has a loop that does not end");
    else
        problem_report(STATUS_SKIPPED, "this driver ends a shader's loops after 65,535 rounds");
}

static void launch_once(const Call *call) {
    compile_watch_launches(call->device);
    images_carry(&call->images, false);
    call_repeat(call, 1);
    images_carry(&call->images, true);
    compile_watch_wait(call->device);
    call->device->calls->finish();
    compile_watch_end();
    check_loops(call);
}

void call_spend_launches(Call *call) {
    launch_once(call);
    drop_steps(call);
    images_start_again(&call->images);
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

static bool is_only_input(const Call *call, const AssayTensor *tensor) {
    bool is_input = false;
    for (int i = 0; i < call->instance->tensor_count; i++) {
        if (call->tensors[i].data != tensor->data)
            continue;
        if (instance_has(call->instance, i, ASSAY_OUTPUT))
            return false;
        is_input = true;
    }
    return is_input;
}

// Adds a step, after the copies between images and buffers that it needs.
static void add_step(Call *call, Step step) {
    for (int i = 0; i < call->images.due_count; i++)
        APPEND(call->steps, call->step_count, ((Step){.copy = call->images.due[i]}));
    images_end_launch(&call->images);
    APPEND(call->steps, call->step_count, step);
}

static void note_half_stores(Call *call, const Image *image) {
    if (!image->is_written || image->form.format.type != TEXEL_HALF)
        return;
    for (int i = 0; i < call->instance->tensor_count; i++)
        if (call->tensors[i].type == ASSAY_F16 && call->tensors[i].data == image->tensor.data)
            call->half_images |= 1U << i;
}

void call_add_launch(Call *call, Launch *launch) {
    if (!call->device)
        problem_report(STATUS_FAILED, "only a kernel for a device can launch");
    launch->images = &call->images;
    launch->fitting_group = &call->fitting_group;
    if (!call->device || problem_pending() || must_plan_again(call))
        return;
    compile_watch_build();
    void *bound = call->device->calls->bind(launch);
    compile_watch_end();
    if (!bound)
        return;
    for (const AssayArg *arg = launch->args; arg < launch->args + launch->arg_count; arg++)
        if (arg->tensor && arg->kind != ASSAY_ARG_IMAGE)
            images_note_buffer(&call->images, arg->tensor,
                               arg->kind != ASSAY_ARG_INPUT && !is_only_input(call, arg->tensor));
    for (int i = 0; i < call->images.count; i++)
        note_half_stores(call, call->images.all[i]);
    add_step(call, (Step){bound, .description = describe_launch(call->device, launch, bound)});
}

void call_add_host_step(Call *call, void (*step)(const AssayCall *call)) {
    // It may read or write any of the outputs and of the call's own tensors.
    for (int i = 0; i < call->instance->tensor_count; i++)
        if (instance_has(call->instance, i, ASSAY_OUTPUT))
            images_note_buffer(&call->images, &call->tensors[i], true);
    for (int i = 0; i < call->allocation_count; i++)
        if (call->allocations[i].tensor)
            images_note_buffer(&call->images, call->allocations[i].tensor, true);
    add_step(call, (Step){.on_host = step});
    call->has_host_steps = true;
}

void call_add_queue_step(Call *call, void (*step)(const AssayCall *call)) {
    if (call->device && call->device->calls->bind_step)
        add_step(call, (Step){call->device->calls->bind_step(step, &call->base)});
    else
        call_add_host_step(call, step);
}
