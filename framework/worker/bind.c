#include "worker/bind.h"

#include "core/base.h"
#include "core/tensor.h"
#include "worker/call.h"
#include "worker/cpu.h"
#include "worker/loader.h"
#include "worker/problem.h"
#include "worker/registers.h"
#include "worker/registry.h"

#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A call's state is an array of these, with one for each step.
typedef struct {
    RegisterCall frame;
    AssayTensor copies[ASSAY_MAX_ARGS]; // for the arguments that are converted
} StepState;

static Number evaluate(const Call *call, const char *text, const char *origin) {
    const Binding *binding = call->kernel->binding;
    const Scope scope = {call->instance->op, call->instance->values, call->tensors,
                         binding->defines, binding->define_count};
    Number number;
    char *error = expression_evaluate(text, &scope, &number);
    if (error)
        problem_report(STATUS_BAD_INPUT, "%s: %s in '%s'", origin, error, text);
    free(error);
    return number;
}

static int evaluate_size(const Call *call, const char *text, const char *origin) {
    const Number number = text ? evaluate(call, text, origin) : (Number){.value = 1};
    if (number.value >= 1 && number.value <= INT_MAX && number.value == floor(number.value))
        return (int)number.value;
    // A size of 0 is the usual sign of a division that should have rounded up.
    problem_report(STATUS_FAILED, "%s: '%s' is %g, and must be a whole number of at least 1",
                   origin, text, number.value);
    return 1;
}

static AssayArg evaluate_numbers(const Call *call, const BoundArg *bound) {
    AssayArg arg = {.kind = ASSAY_ARG_NUMBERS, .size = 4, .uniform = bound->uniform};
    for (; arg.count < MAX_PARTS && bound->parts[arg.count]; arg.count++) {
        const Number number = evaluate(call, bound->parts[arg.count], bound->origin);
        arg.numbers[arg.count] = number.value;
        if (number.is_real)
            arg.number_kind = ASSAY_FLOATING;
    }
    if (bound->cast >= 0) {
        arg.number_kind = CASTS[bound->cast].kind;
        arg.size = CASTS[bound->cast].size;
    }
    const double limit =
        ldexp(1, 8 * arg.size - (arg.number_kind == ASSAY_SIGNED || arg.size == 8));
    for (int i = 0; i < arg.count && arg.number_kind != ASSAY_FLOATING; i++) {
        if (!(arg.numbers[i] >= -limit && arg.numbers[i] < limit)) {
            problem_report(STATUS_BAD_INPUT, "%s: '%s' is %.0f, which does not fit its type",
                           bound->origin, bound->parts[i], arg.numbers[i]);
            arg.numbers[i] = 0;
        }
    }
    return arg;
}

static void refresh_copies(const AssayCall *base) {
    const Call *call = call_of(base);
    const Binding *binding = call->kernel->binding;
    const StepState *state = base->state;
    for (const BoundStep *step = binding->steps; step < binding->steps + binding->step_count;
         step++, state++) {
        for (int i = 0; i < step->arg_count; i++) {
            const AssayTensor *copy = &state->copies[i];
            if (copy->data)
                tensor_copy(copy, &call->tensors[step->args[i].tensor]);
            if (copy->buffer)
                call->device->calls->write(copy->buffer, 0, copy->data, assay_bytes(copy));
        }
    }
}

static const AssayTensor *make_copy(Call *call, const BoundArg *bound, AssayTensor *copy) {
    *copy =
        assay_tensor((AssayType)CASTS[bound->cast].tensor_type, call->tensors[bound->tensor].shape);
    const Allocation *allocation = call_allocate(call, call->device, assay_bytes(copy), false);
    if (allocation) {
        copy->data = allocation->data;
        copy->buffer = allocation->buffer->handle;
    }
    call->refresh = refresh_copies;
    call->has_copies = true;
    const char *name = call->instance->op->tensors[bound->tensor].name;
    assay_note(&call->base, "not timed: the conversion %s(%s)", CASTS[bound->cast].name, name);
    return copy;
}

static AssayArg evaluate_arg(Call *call, const BoundArg *bound, AssayTensor *copy) {
    AssayArg arg = {.kind = ASSAY_ARG_BUFFER, .binding = bound->binding};
    if (bound->passing == PASS_NUMBERS)
        return evaluate_numbers(call, bound);
    if (bound->passing == PASS_LOCAL)
        return (AssayArg){ASSAY_ARG_LOCAL,
                          .size = evaluate_size(call, *bound->parts, bound->origin)};
    if (bound->passing == PASS_NULL || !tensor_present(&call->tensors[bound->tensor]))
        return arg;
    if (bound->passing == PASS_IMAGE)
        arg.kind = ASSAY_ARG_IMAGE;
    arg.tensor = bound->passing == PASS_CONVERTED ? make_copy(call, bound, copy)
                                                  : &call->tensors[bound->tensor];
    return arg;
}

static void add_to_frame(RegisterCall *frame, const AssayArg *arg) {
    uint64_t bits = arg->tensor ? (uintptr_t)arg->tensor->data : 0;
    const bool is_real = arg->number_kind == ASSAY_FLOATING;
    const float single = (float)arg->numbers[0];
    if (is_real)
        memcpy(&bits, arg->size == 4 ? (const void *)&single : arg->numbers, (size_t)arg->size);
    else if (arg->kind == ASSAY_ARG_NUMBERS)
        bits = (uint64_t)(int64_t)arg->numbers[0];
    register_call_add(frame, bits, is_real, arg->kind == ASSAY_ARG_NUMBERS && arg->size < 8);
}

static void record_launch(Call *call, const BoundStep *step, const AssayArg *args) {
    const Binding *binding = call->kernel->binding;
    char *defines = text_copy("");
    for (int i = 0; i < binding->define_count; i++)
        text_append(&defines, "", "#define %s %s\n", binding->defines[i].name,
                    binding->defines[i].text);
    Launch launch = {.source = binding->source,
                     .file_name = binding->file_name,
                     .entry = step->entry,
                     .entry_origin = step->entry_origin,
                     .defines = defines,
                     .flags = binding->flags,
                     .args = args,
                     .arg_count = step->arg_count,
                     .args_origin = step->args_origin,
                     .uniforms_origin = step->uniforms_origin};
    for (int i = 0; i < 3; i++) {
        launch.global[i] = evaluate_size(call, step->global[i], step->global_origin);
        if (step->local[0])
            launch.local[i] = evaluate_size(call, step->local[i], step->local_origin);
    }
    call_add_launch(call, &launch);
    free(defines);
}

static void prepare_step(Call *call, int index, StepState *state) {
    const BoundStep *step = &call->kernel->binding->steps[index];
    register_call_begin(&state->frame, call->kernel->entries[index]);
    AssayArg args[ASSAY_MAX_ARGS];
    for (int i = 0; i < step->arg_count; i++) {
        args[i] = evaluate_arg(call, &step->args[i], &state->copies[i]);
        add_to_frame(&state->frame, &args[i]);
    }
    if (call->device)
        record_launch(call, step, args);
}

static void prepare_bound(AssayCall *base) {
    Call *call = call_of(base);
    const Binding *binding = call->kernel->binding;
    StepState *states = base->state =
        assay_keep(base, (size_t)binding->step_count * sizeof *states);
    for (int i = 0; i < binding->step_count; i++)
        prepare_step(call, i, &states[i]);
    if (binding->tolerance_abs > 0 || binding->tolerance_rel > 0)
        assay_note(base, "checked with the manifest's looser tolerance (abs %g, rel %g)",
                   binding->tolerance_abs, binding->tolerance_rel);
}

static void run_bound(const AssayCall *call) {
    const StepState *states = call->state;
    for (int i = 0, count = call_of(call)->kernel->binding->step_count; i < count; i++)
        register_call_run(&states[i].frame);
}

// Returns a refusal, to be freed; or NULL.
static char *find_entries(void *library, const Kernel *kernel) {
    for (int i = 0; i < kernel->binding->step_count; i++) {
        const BoundStep *step = &kernel->binding->steps[i];
        void *symbol = dlsym(library, step->entry);
        if (!symbol)
            return text_format("%s: the source has no global function named %s", step->entry_origin,
                               step->entry);
        memcpy(&kernel->entries[i], &symbol, sizeof symbol);
    }
    return NULL;
}

char *handle_bind(Wire *request, Wire *reply) {
    (void)reply;
    // The binding's texts point into the message, so it is kept behind the binding.
    Binding *binding = allocate(1, sizeof *binding + request->size);
    Wire kept = *request;
    kept.bytes = memcpy(binding + 1, request->bytes, request->size);
    wire_binding(&kept, binding);
    Kernel kernel = {.row = binding->row, .tuning = binding->tuning, .binding = binding};
    kernel.row.prepare = prepare_bound;
    kernel.row.run = run_bound;
    memcpy(kernel.fixed, binding->fixed, sizeof kernel.fixed);
    // Loading runs constructors, which may use instructions that this CPU lacks.
    char *unable = cpu_why_unable(&kernel.row);
    char *refusal = NULL;
    void *library = binding->source || unable ? NULL : loader_open(&kept, &refusal);
    free(unable);
    kernel.entries = allocate((size_t)binding->step_count, sizeof *kernel.entries);
    if (library)
        refusal = find_entries(library, &kernel);
    const int place = registry_kernel_count();
    registry_add_kernel(&kernel);
    if (library)
        registry_set_library(place, library, NULL);
    return refusal ? refusal : registry_take_refusal();
}
