#include "worker/bound_launch.h"

#include "worker/problem.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int evaluate_size(const Call *call, const BoundStep *step, const char *text,
                         const char *origin) {
    const Number number = text ? bound_evaluate_in(call, step, text, origin) : (Number){.value = 1};
    if (number.value >= 1 && number.value <= INT_MAX && number.value == floor(number.value))
        return (int)number.value;
    // A size of 0 is the usual sign of a division that should have rounded up.
    problem_report(STATUS_FAILED, "%s: '%s' is %g, and must be a whole number of at least 1",
                   origin, text, number.value);
    return 1;
}

static int evaluate_shared_bytes(const Call *call, const BoundStep *step) {
    if (!step->shared ||
        bound_evaluate_in(call, step, step->shared, step->shared_origin).value == 0)
        return 0;
    return evaluate_size(call, step, step->shared, step->shared_origin);
}

static void evaluate_numbers(const Call *call, const BoundStep *step, Given *given) {
    const BoundArg *bound = given->bound;
    char *mark = given->braces = allocate(strlen(bound->parts[0]) + 1, 1);
    for (const char *at = bound->parts[0]; *at; mark++) {
        const size_t length = strcspn(at, "{;}");
        *mark = length > 0 ? '#' : *at == ';' ? ',' : *at;
        if (length > 0) {
            char *text = text_format("%.*s", (int)length, at);
            APPEND(given->numbers, given->count,
                   bound_evaluate_in(call, step, text, bound->origin));
            free(text);
        }
        at += length > 0 ? length : 1;
    }
    if (bound->cast >= 0 && given->count == 1)
        given->numbers[0] = bound_cast(bound, &CASTS[bound->cast], given->numbers[0]);
}

static AssayArg evaluate_argument(Call *call, const BoundStep *step, Given *given,
                                  AssayTensor *copy) {
    const BoundArg *bound = given->bound;
    AssayArg arg = {ASSAY_ARG_BUFFER, bound_tensor(call, bound, copy), .binding = bound->binding,
                    .uniform = bound->uniform};
    if (bound->memory >= 0)
        given->name = call->kernel->binding->memories[bound->memory].name;
    if (bound->tensor >= 0)
        given->name = call->instance->op->tensors[bound->tensor].name;
    if (bound->passing == PASS_NUMBERS) {
        arg.kind = ASSAY_ARG_NUMBERS;
        evaluate_numbers(call, step, given);
    } else if (bound->passing == PASS_LOCAL) {
        arg.kind = ASSAY_ARG_LOCAL;
        arg.size = evaluate_size(call, step, bound->parts[0], bound->origin);
    } else if (bound->passing == PASS_IMAGE) {
        arg.kind = ASSAY_ARG_IMAGE;
        given->image = bound->image;
        for (int i = 0; i < MAX_PARTS && bound->parts[i]; i++)
            given->image.size[i] = evaluate_size(call, step, bound->parts[i], bound->origin);
    }
    return arg;
}

// To be freed.
static char *define_lines(const BoundStep *step) {
    char *lines = text_copy("");
    for (const Define *define = step->defines; define < step->defines + step->define_count;
         define++)
        text_append(&lines, "", "#define %s %s\n", define->name, define->text);
    return lines;
}

void bound_record_launch(Call *call, const BoundStep *step, StepState *state) {
    AssayArg args[MAX_LAUNCH_ARGS];
    Given given[MAX_LAUNCH_ARGS];
    for (int i = 0; i < step->arg_count; i++) {
        given[i] = (Given){&step->args[i]};
        args[i] = evaluate_argument(call, step, &given[i], &state->copies[i]);
    }
    char *defines = define_lines(step);
    Launch launch = {.source = step->binary_size ? step->binary : step->source,
                     .binary_size = step->binary_size,
                     .file_name = step->file_name,
                     .entry = step->entry,
                     .entry_origin = step->entry_origin,
                     .defines = defines,
                     .flags = step->flags,
                     .args = args,
                     .given = given,
                     .arg_count = step->arg_count,
                     .args_origin = step->args_origin,
                     .uniforms_origin = step->uniforms_origin,
                     .push_origin = step->push_origin};
    for (int i = 0; i < 3; i++) {
        launch.global[i] = evaluate_size(call, step, step->global[i], step->global_origin);
        if (step->local[0])
            launch.local[i] = evaluate_size(call, step, step->local[i], step->local_origin);
    }
    launch.shared_bytes = evaluate_shared_bytes(call, step);
    call_add_launch(call, &launch);
    free(defines);
    for (int i = 0; i < step->arg_count; i++) {
        free(given[i].numbers);
        free(given[i].braces);
    }
}
