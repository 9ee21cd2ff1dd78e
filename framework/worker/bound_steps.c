#include "worker/bound_steps.h"

#include "core/base.h"
#include "core/tensor.h"
#include "worker/bound_launch.h"
#include "worker/crash.h"
#include "worker/problem.h"

#include <limits.h>
#include <math.h>
#include <string.h>

// Repeated, it is NaN in F16 and in F32, so a gap that `prepare` leaves shows if it is used.
enum { KEPT_POISON = 0xFF };

static uint64_t address_of(const Call *call, const AssayTensor *tensor) {
    if (!tensor)
        return 0;
    return call->device ? call->device->calls->address(tensor->buffer) : (uintptr_t)tensor->data;
}

static void add_to_frame(RegisterCall *frame, const Call *call, const AssayArg *arg) {
    uint64_t bits = address_of(call, arg->tensor);
    const bool is_real = arg->number_kind == ASSAY_FLOATING;
    const float single = (float)arg->numbers[0];
    if (is_real)
        memcpy(&bits, arg->size == 4 ? (const void *)&single : arg->numbers, (size_t)arg->size);
    else if (arg->kind == ASSAY_ARG_NUMBERS)
        bits = (uint64_t)(int64_t)arg->numbers[0];
    register_call_add(frame, bits, is_real, arg->kind == ASSAY_ARG_NUMBERS && arg->size < 8);
}

// This records the step's launch, or else fills the frame for calling its code.
static RegisterCall *bind_step(Call *call, int index) {
    const BoundStep *step = &call->kernel->binding->steps[index];
    StepState *state = &((BoundState *)call->base.state)->steps[index];
    if (binding_has_launches(call->kernel->binding)) {
        bound_record_launch(call, step, state);
        return NULL;
    }
    register_call_begin(&state->frame, call->kernel->entries[index]);
    for (int i = 0; i < step->arg_count; i++) {
        const AssayArg arg = bound_argument(call, &step->args[i], &state->copies[i]);
        if (step->args[i].passing == PASS_STREAM)
            register_call_add(&state->frame, (uintptr_t)call->device->info.queue, false, false);
        else
            add_to_frame(&state->frame, call, &arg);
    }
    return &state->frame;
}

static void allocate_memory(Call *call, int index, double bytes) {
    const BoundMemory *memory = &call->kernel->binding->memories[index];
    if (!(bytes >= 0 && bytes == floor(bytes)))
        problem_report(STATUS_BAD_INPUT, "%s: '%s' is %g, which is no number of bytes",
                       memory->origin, memory->bytes, bytes);
    else if (bytes > INT_MAX)
        problem_report(STATUS_FAILED, "%s: '%s' is %.0f bytes, and the limit is %d", memory->origin,
                       memory->bytes, bytes, INT_MAX);
    if (problem_pending())
        return;
    // A device has no empty buffers.
    const int size = call->device ? assay_max((int)bytes, 4) : (int)bytes;
    const Allocation *allocation =
        call_allocate(call, call->device, (size_t)size, memory->is_scratch, memory->name);
    if (!allocation)
        return;
    allocation_poison(allocation, KEPT_POISON);
    AssayTensor *row = &((BoundState *)call->base.state)->memories[index];
    *row = assay_tensor(ASSAY_U8, (AssayShape){size, 1, 1, 1});
    row->data = allocation->data;
    row->buffer = allocation->handle;
}

static void allocate_memories(Call *call) {
    const Binding *binding = call->kernel->binding;
    for (int i = 0; i < binding->memory_count && binding_has_launches(call->kernel->binding); i++) {
        const BoundMemory *memory = &binding->memories[i];
        allocate_memory(call, i, bound_evaluate(call, memory->bytes, memory->origin).value);
    }
    for (int i = 0, sized = 0; i < binding->step_count && !problem_pending(); i++) {
        if (binding->steps[i].role != STEP_SIZE)
            continue;
        RegisterCall *frame = bind_step(call, i);
        register_call_check(frame, (Rubbish){KEPT_POISON});
        allocate_memory(call, sized++, frame->real_result);
    }
}

// Work on an input that changes from call to call belongs in the timed span.
static void refuse_changing_inputs(const Call *call, const BoundStep *step) {
    for (const BoundArg *arg = step->args; arg < step->args + step->arg_count; arg++) {
        const AssayTensor *tensor = arg->tensor >= 0 ? &call->tensors[arg->tensor] : NULL;
        if (tensor && tensor_present(tensor) && !tensor->constant)
            problem_report(STATUS_BAD_INPUT,
                           "%s: %s is not constant in this case, so only `run` may use it; keep "
                           "such cases out with `requires`",
                           arg->origin, call->instance->op->tensors[arg->tensor].name);
    }
}

static void take_prepare_step(Call *call, int index) {
    refuse_changing_inputs(call, &call->kernel->binding->steps[index]);
    RegisterCall *frame = problem_pending() ? NULL : bind_step(call, index);
    if (problem_pending())
        return;
    const char *context = crash_set_context("in prepare");
    if (call->refresh)
        call->refresh(&call->base);
    if (frame)
        register_call_check(frame, (Rubbish){KEPT_POISON});
    if (call->device)
        call_spend_launches(call);
    crash_set_context(context);
}

static void check_types(const Call *call) {
    const Binding *binding = call->kernel->binding;
    for (int i = 0; i < call->instance->tensor_count; i++) {
        const AssayTypeInfo *type = &assay_types[call->tensors[i].type];
        if (binding->c_types[i] && tensor_present(&call->tensors[i]) &&
            !text_equal(binding->c_types[i], type->c_name))
            problem_report(STATUS_BAD_INPUT,
                           "%s: %s is %s in this case, but was compiled as a pointer to %s; keep "
                           "such cases out with `requires`",
                           binding->steps->entry_origin, call->instance->op->tensors[i].name,
                           type->name, binding->c_types[i]);
    }
}

void bound_prepare(AssayCall *base) {
    Call *call = call_of(base);
    const Binding *binding = call->kernel->binding;
    base->state =
        assay_keep(base, sizeof(BoundState) + (size_t)binding->step_count * sizeof(StepState));
    check_types(call);
    allocate_memories(call);
    for (int i = 0; i < binding->step_count; i++)
        if (binding->steps[i].role == STEP_PREPARE)
            take_prepare_step(call, i);
    for (int i = 0; i < binding->step_count && !problem_pending(); i++)
        if (binding->steps[i].role == STEP_RUN)
            bind_step(call, i);
    if (call->device && !binding_has_launches(call->kernel->binding))
        call_add_host_step(call, bound_run);
    if (binding->tolerance_abs > 0 || binding->tolerance_rel > 0)
        assay_note(base, "checked with the manifest's looser tolerance (abs %g, rel %g)",
                   binding->tolerance_abs, binding->tolerance_rel);
}

void bound_run(const AssayCall *base) {
    const Binding *binding = call_of(base)->kernel->binding;
    BoundState *state = base->state;
    for (int i = 0; i < binding->step_count; i++)
        if (binding->steps[i].role == STEP_RUN)
            register_call_run(&state->steps[i].frame);
}
