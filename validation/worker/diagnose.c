#include "validation/worker/diagnose.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REPEATS = 3, MAX_REACH = 1 << 20 };
static const double MOST_WORK_FOR_PARAMS = 2e7;

static bool passes(Rig *rig, const DataSet *set, Poisons poisons) {
    const Outcome outcome = rig_try(rig, set, poisons);
    free(outcome.message);
    return outcome.status == STATUS_PASSED;
}

// Returns the name of the memory that the kernel left, in the direction of the layout; or NULL.
static const char *trespass_with(const Failure *failure, Layout layout, bool *wrote) {
    Setting setting = failure->rig->setting;
    setting.layout = layout;
    Rig *rig = rig_create(failure->rig->kernel, failure->rig->instance, setting);
    rig_load(rig, failure->set, failure->poisons);
    const Outcome outcome = rig_run(rig, failure->set);
    const Trespass trespass = outcome.trespass;
    const bool left = trespass.buffer && trespass.past_end == (layout.kind == LAYOUT_AT_END);
    const char *name = left ? trespass.buffer->name : NULL;
    *wrote = left ? trespass.wrote : *wrote;
    free(outcome.message);
    rig_free(rig);
    return name;
}

// A fault gives only the page. Moving the tensors away from it until the faults stop gives the
// distance.
static char *measure_trespass(const Failure *failure, LayoutKind side) {
    bool wrote = false;
    const char *name = trespass_with(failure, (Layout){side}, &wrote);
    if (!name)
        return NULL;
    size_t too_near = 0;
    size_t far_enough = 0;
    while (too_near < MAX_REACH && far_enough != too_near + 1) {
        const size_t shift = far_enough ? (too_near + far_enough) / 2 : 2 * too_near + 1;
        const char *still = trespass_with(failure, (Layout){side, shift}, &wrote);
        *(still ? &too_near : &far_enough) = shift;
        name = still ? still : name;
    }
    // Tensors move by whole elements, so a shift of 1 byte may have been one of 4.
    const Instance *instance = failure->rig->instance;
    const int index = operator_find_tensor(instance->op, name);
    if (index < 0 || !far_enough)
        return NULL;
    const int size = assay_types[instance->plan.tensors[index].type].size;
    const int declared = side == LAYOUT_AT_END ? failure->rig->kernel->row.overread : 0;
    const int bytes = assay_round_up((int)far_enough + declared, size);
    return text_format("%s %d byte%s %s of %s", wrote ? "writes" : "reads", bytes,
                       bytes == 1 ? "" : "s",
                       side == LAYOUT_AT_END ? "past the end" : "before the start", name);
}

static char *describe_outside_reads(const Failure *failure) {
    char *cause = failure->rig->device ? NULL : measure_trespass(failure, LAYOUT_AT_END);
    if (!cause && !failure->rig->device)
        cause = measure_trespass(failure, LAYOUT_AT_START);
    return cause;
}

static uint64_t hash_output(const Failure *failure) {
    const AssayTensor *output = &failure->rig->tensors[failure->outcome->tensor];
    uint64_t hash = 0;
    for (int row = 0; row < assay_rows(output->shape); row++)
        hash = hash_bytes(hash, assay_row(output, row), assay_row_bytes(output));
    return hash;
}

static bool varies(const Failure *failure) {
    const uint64_t first = hash_output(failure);
    for (int i = 0; i < REPEATS; i++)
        if (passes(failure->rig, failure->set, failure->poisons) || hash_output(failure) != first)
            return true;
    return false;
}

// The same data, for a kernel prepared anew at addresses that it has not seen.
static bool passes_afresh(const Failure *failure) {
    static size_t fresh_shift;
    Setting setting = failure->rig->setting;
    if (setting.layout.kind != LAYOUT_DENSE)
        return false;
    fresh_shift = fresh_shift % 32768 + 4096 + 256;
    setting.layout = (Layout){LAYOUT_DENSE, fresh_shift};
    Rig *rig = rig_create(failure->rig->kernel, failure->rig->instance, setting);
    const bool passed = passes(rig, failure->set, failure->poisons);
    rig_free(rig);
    return passed;
}

static char *describe_place(const Survey *survey, const char *fault) {
    char *region = survey_region(survey);
    char *text = region ? text_format("%s of %s %s", region, survey->name, fault)
                        : text_format("%zu elements of %s %s", survey->wrong, survey->name, fault);
    free(region);
    return text;
}

// The other poisons vanish in a sum, or swallow it, so this one tells a write from none.
static char *describe_unwritten(const Failure *failure) {
    Poisons poisons = failure->poisons;
    poisons.output = POISON_SMALL;
    passes(failure->rig, failure->set, poisons);
    const Survey survey =
        survey_output(failure->rig, failure->set, failure->outcome->tensor, POISON_SMALL);
    return survey.wrong > 0 && survey.all_poison ? describe_place(&survey, "never written") : NULL;
}

static char *describe_reliance(const Failure *failure, const Survey *survey) {
    const Poisons usual = failure->poisons;
    if (passes(failure->rig, failure->set, (Poisons){POISON_ZERO, usual.scratch, usual.padding}))
        return text_format("assumes that %s starts as zero", survey->name);
    if (passes(failure->rig, failure->set, (Poisons){usual.output, POISON_ZERO, usual.padding}))
        return text_copy("assumes that its scratch memory starts as zero");
    const bool passed =
        passes(failure->rig, failure->set, (Poisons){usual.output, usual.scratch, POISON_ZERO});
    const uint64_t with_zeros = hash_output(failure);
    passes(failure->rig, failure->set, usual);
    if (failure->trial->cause || (!passed && with_zeros == hash_output(failure)))
        return NULL;
    char *measured = describe_outside_reads(failure);
    return measured ? measured : text_copy("uses values that it reads outside its inputs");
}

static bool outputs_match(const Failure *failure, const Instance *other) {
    DataSet *set = allocate(1, sizeof *set);
    set->kind = ASSAY_DATA_ARBITRARY;
    bool alike = true;
    for (int i = 0; i < other->tensor_count; i++) {
        const AssayTensor *ours = &failure->set->tensors[i];
        set->tensors[i] = other->plan.tensors[i];
        alike &=
            ours->type == set->tensors[i].type && shape_equal(ours->shape, set->tensors[i].shape);
        set->tensors[i].data = ours->data ? duplicate(ours->data, assay_bytes(ours)) : NULL;
    }
    if (alike)
        answers_compute(other, set, INFINITY, 0);
    for (int i = 0; i < other->tensor_count && alike; i++) {
        if (!instance_has(other, i, ASSAY_OUTPUT))
            continue;
        const Comparison comparison = compare_output(set, i, &failure->rig->tensors[i],
                                                     rig_tolerance(failure->rig), NULL, NULL);
        alike = comparison.wrong == 0 && comparison.checked > 0;
    }
    data_set_free(set);
    return alike;
}

static char *describe_ignored_param(const Failure *failure) {
    const Instance *instance = failure->rig->instance;
    const AssayOperator *op = instance->op;
    if (instance->plan.flops + instance->plan.bytes > MOST_WORK_FOR_PARAMS)
        return NULL;
    for (int i = 0; i < operator_param_count(op); i++) {
        Value values[ASSAY_MAX_PARAMS];
        memcpy(values, instance->values, sizeof values);
        Instance other;
        if (value_preset(&op->params[i], &values[i]) &&
            !value_equal(&values[i], &instance->values[i]) && instance_define(&other, op, values) &&
            outputs_match(failure, &other))
            return text_format("ignores %s: the result is that for %s=%s", op->params[i].name,
                               op->params[i].name, op->params[i].preset);
    }
    return NULL;
}

static char *describe_values(const Failure *failure, const Survey *survey) {
    const bool slight = survey->all_finite && assay_types[survey->actual->type].is_float &&
                        survey->worst_error < 0.02 * survey->largest_expected;
    if (slight && failure->trial->fill != FILL_TIES && isfinite(survey->worst_share))
        return text_format("loses precision in %s: the worst error is %.3g times its bound",
                           survey->name, survey->worst_share);
    if (failure->trial->cause)
        return text_copy(failure->trial->cause);
    if (survey->all_wrapped)
        return text_format("overflows: %s is off by multiples of 256", survey->name);
    if (survey->all_off_by_one)
        return text_format("rounds wrongly: %s is off by one", survey->name);
    return describe_place(survey, survey->all_finite ? "wrong" : "wrong, with NaN or infinities");
}

static char *find_cause(const Failure *failure, const Survey *survey) {
    char *cause = describe_ignored_param(failure);
    if (cause)
        return cause;
    if (varies(failure))
        return text_copy("differs from run to run: a race, or state that it keeps or never sets");
    if (passes_afresh(failure))
        return text_copy("keeps stale state from an earlier call");
    // Skipping the tail of a padded tensor is a matter of strides, not of tails.
    cause = failure->trial->layout == LAYOUT_PITCHED ? NULL : describe_unwritten(failure);
    if (!cause)
        cause = describe_reliance(failure, survey);
    return cause ? cause : describe_values(failure, survey);
}

void diagnose(const Failure *failure, Verdict *verdict) {
    const Outcome *outcome = failure->outcome;
    if (outcome->message) {
        char *measured = outcome->trespass.buffer && !outcome->trespass.wrote
                             ? describe_outside_reads(failure)
                             : NULL;
        const Trial *trial = failure->trial;
        text_append(&verdict->errors, "", "%s", measured ? measured : outcome->message);
        text_append(&verdict->errors, "\n", "seen %s", trial->context);
        free(measured);
        return;
    }
    const Survey survey =
        survey_output(failure->rig, failure->set, outcome->tensor, failure->poisons.output);
    char *summary = survey_summary(&survey);
    verdict->map = survey_map(&survey);
    verdict->errors = find_cause(failure, &survey);
    text_append(&verdict->errors, "\n", "%s\nseen %s", summary, failure->trial->context);
    free(summary);
}
