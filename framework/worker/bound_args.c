#include "worker/bound_args.h"

#include "core/base.h"
#include "core/tensor.h"
#include "worker/problem.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

Number bound_evaluate(const Call *call, const char *text, const char *origin) {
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
    const Number number = text ? bound_evaluate(call, text, origin) : (Number){.value = 1};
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
        const Number number = bound_evaluate(call, bound->parts[arg.count], bound->origin);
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
    const StepState *state = ((const BoundState *)base->state)->steps;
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
    const Allocation *allocation =
        call_allocate(call, call->device, assay_bytes(copy), false, NULL);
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

AssayArg bound_argument(Call *call, const BoundArg *bound, AssayTensor *copy) {
    AssayArg arg = {.kind = ASSAY_ARG_BUFFER, .binding = bound->binding};
    if (bound->passing == PASS_NUMBERS)
        return evaluate_numbers(call, bound);
    if (bound->passing == PASS_LOCAL)
        return (AssayArg){ASSAY_ARG_LOCAL,
                          .size = evaluate_size(call, *bound->parts, bound->origin)};
    if (bound->passing == PASS_MEMORY)
        arg.tensor = &((const BoundState *)call->base.state)->memories[bound->memory];
    if (bound->passing == PASS_NULL || bound->tensor < 0 ||
        !tensor_present(&call->tensors[bound->tensor]))
        return arg;
    if (bound->passing == PASS_IMAGE)
        arg.kind = ASSAY_ARG_IMAGE;
    arg.tensor = bound->passing == PASS_CONVERTED ? make_copy(call, bound, copy)
                                                  : &call->tensors[bound->tensor];
    return arg;
}

void bound_record_launch(Call *call, const BoundStep *step, const AssayArg *args) {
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
