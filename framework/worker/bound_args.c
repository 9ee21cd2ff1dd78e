#include "worker/bound_args.h"

#include "core/base.h"
#include "core/tensor.h"
#include "worker/problem.h"

#include <math.h>
#include <stdlib.h>

Number bound_evaluate_in(const Call *call, const BoundStep *launch, const char *text,
                         const char *origin) {
    const Binding *binding = call->kernel->binding;
    const Scope scope = {call->instance->op, call->instance->values, call->tensors,
                         launch ? launch->defines : binding->defines,
                         launch ? launch->define_count : binding->define_count};
    Number number;
    char *error = expression_evaluate(text, &scope, &number);
    if (error)
        problem_report(STATUS_BAD_INPUT, "%s: %s in '%s'", origin, error, text);
    free(error);
    return number;
}

Number bound_evaluate(const Call *call, const char *text, const char *origin) {
    return bound_evaluate_in(call, NULL, text, origin);
}

Number bound_cast(const BoundArg *bound, const Cast *cast, Number number) {
    number.is_real = cast->kind == ASSAY_FLOATING;
    const double limit = ldexp(1, 8 * cast->size - (cast->kind == ASSAY_SIGNED || cast->size == 8));
    if (!number.is_real && !(number.value >= -limit && number.value < limit)) {
        problem_report(STATUS_BAD_INPUT, "%s: '%s' is %.0f, which does not fit its type",
                       bound->origin, bound->parts[0], number.value);
        number.value = 0;
    }
    number.value = number.is_real ? number.value : trunc(number.value);
    return number;
}

static AssayArg evaluate_number(const Call *call, const BoundArg *bound) {
    const Number number = bound_evaluate(call, bound->parts[0], bound->origin);
    const Cast *cast = &CASTS[bound->cast >= 0 ? bound->cast : number.is_real];
    return (AssayArg){.kind = ASSAY_ARG_NUMBERS,
                      .number_kind = cast->kind,
                      .size = cast->size,
                      .count = 1,
                      .numbers = {bound_cast(bound, cast, number).value}};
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
        copy->buffer = allocation->handle;
    }
    call->refresh = refresh_copies;
    call->has_copies = true;
    const char *name = call->instance->op->tensors[bound->tensor].name;
    assay_note(&call->base, "not timed: the conversion %s(%s)", CASTS[bound->cast].name, name);
    return copy;
}

const AssayTensor *bound_tensor(Call *call, const BoundArg *bound, AssayTensor *copy) {
    if (bound->passing == PASS_MEMORY || (bound->passing == PASS_IMAGE && bound->memory >= 0))
        return &((const BoundState *)call->base.state)->memories[bound->memory];
    if (bound->passing == PASS_NULL || bound->tensor < 0 ||
        !tensor_present(&call->tensors[bound->tensor]))
        return NULL;
    return bound->cast >= 0 ? make_copy(call, bound, copy) : &call->tensors[bound->tensor];
}

AssayArg bound_argument(Call *call, const BoundArg *bound, AssayTensor *copy) {
    if (bound->passing == PASS_NUMBERS)
        return evaluate_number(call, bound);
    return (AssayArg){.kind = ASSAY_ARG_BUFFER, .tensor = bound_tensor(call, bound, copy)};
}
