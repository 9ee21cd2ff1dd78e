#include "validation/worker/diagnose.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/list_compare.h"
#include "validation/worker/reach.h"
#include "validation/worker/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REPEATS = 3 };
static const double MOST_WORK_FOR_PARAMS = 2e7;

static bool passes(Rig *rig, const DataSet *set, Poisons poisons) {
    const Outcome outcome = rig_try(rig, set, poisons);
    free(outcome.message);
    return outcome.status == STATUS_PASSED;
}

static bool varies(const Failure *failure) {
    const uint64_t first = rig_hash_outputs(failure->rig);
    for (int i = 0; i < REPEATS; i++)
        if (passes(failure->rig, failure->set, failure->poisons) ||
            rig_hash_outputs(failure->rig) != first)
            return true;
    return false;
}

static bool passes_with(const Failure *failure, Layout layout) {
    Setting setting = failure->rig->setting;
    setting.layout = layout;
    Rig *rig = rig_create(failure->rig->kernel, failure->rig->instance, setting);
    const bool passed = passes(rig, failure->set, failure->poisons);
    rig_free(rig);
    return passed;
}

// The same data, for a kernel prepared anew at addresses that it has not seen.
static bool passes_afresh(const Failure *failure) {
    static size_t fresh_shift;
    fresh_shift = fresh_shift % 32768 + 4096 + 256;
    return failure->rig->setting.layout.kind == LAYOUT_DENSE &&
           passes_with(failure, (Layout){LAYOUT_DENSE, fresh_shift});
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

static char *describe_reliance(const Failure *failure, const char *output) {
    const Poisons usual = failure->poisons;
    if (passes(failure->rig, failure->set, (Poisons){POISON_ZERO, usual.scratch, usual.padding}))
        return text_format("assumes that %s starts as zero", output);
    if (passes(failure->rig, failure->set, (Poisons){usual.output, POISON_ZERO, usual.padding}))
        return text_copy("assumes that its scratch memory starts as zero");
    const bool passed =
        passes(failure->rig, failure->set, (Poisons){usual.output, usual.scratch, POISON_ZERO});
    const uint64_t with_zeros = rig_hash_outputs(failure->rig);
    passes(failure->rig, failure->set, usual);
    if (failure->trial->cause || (!passed && with_zeros == rig_hash_outputs(failure->rig)))
        return NULL;
    char *cause = reach_by_faults(failure);
    if (!cause)
        cause = reach_by_poison(failure);
    if (!cause)
        cause = text_copy("reads outside the rows of its inputs");
    text_append(&cause, "\n", "the result depends on what lies there");
    return cause;
}

// Gives the trial's gaps or odd offset to one tensor at a time.
static char *describe_layout(const Failure *failure) {
    const Instance *instance = failure->rig->instance;
    char *names = NULL;
    for (int i = 0; i < instance->tensor_count; i++) {
        const Layout layout = {failure->trial->layout, .spared = ~(1U << i)};
        if (tensor_present(&failure->rig->tensors[i]) && !passes_with(failure, layout))
            text_append(&names, " and ", "%s", instance->op->tensors[i].name);
    }
    char *cause = text_format("%s of %s", failure->trial->cause, names ? names : "its tensors");
    free(names);
    return cause;
}

// Small integers come first among the trials, and for some operators they are ties.
static bool fails_only_at_ties(const Failure *failure) {
    return failure->trial->fill == FILL_INTEGERS && failure->rig->instance->op->ties &&
           passes(failure->rig, study_data(failure->study, FILL_RANDOM), failure->poisons) &&
           passes(failure->rig, study_data(failure->study, FILL_SECOND), failure->poisons);
}

static bool outputs_match(const Failure *failure, const Instance *other) {
    DataSet *set = allocate(1, sizeof *set);
    set->kind = ASSAY_DATA_ARBITRARY;
    bool alike = true;
    size_t checked = 0;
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
        const Comparison comparison =
            compare_output(set, i, failure->rig->tensors, rig_tolerance(failure->rig), NULL, NULL);
        alike = comparison.wrong == 0;
        checked += comparison.checked;
    }
    data_set_free(set);
    return alike && checked > 0;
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

static bool is_layout_at_fault(const Trial *trial) {
    return trial->cause && (trial->layout == LAYOUT_PITCHED || trial->layout == LAYOUT_OFFSET);
}

static char *describe_values(const Failure *failure, const Survey *survey) {
    const bool slight = survey->all_finite && assay_types[survey->actual->type].is_float &&
                        survey->worst_error < 0.02 * survey->largest_expected;
    if (is_layout_at_fault(failure->trial))
        return describe_layout(failure);
    if (fails_only_at_ties(failure))
        return text_copy(TIES_CAUSE);
    if (slight && failure->trial->fill != FILL_TIES && isfinite(survey->worst_share))
        return text_format("loses precision in %s: the worst error is %.3g times its bound",
                           survey->name, survey->worst_share);
    if (failure->trial->cause)
        return text_copy(failure->trial->cause);
    if (survey->wrapped_bits > 0)
        return text_format("overflows %d bits: %s is off by multiples of %d", survey->wrapped_bits,
                           survey->name, 1 << survey->wrapped_bits);
    if (survey->all_off_by_one)
        return text_format("rounds wrongly: %s is off by one", survey->name);
    return describe_place(survey, survey->all_finite ? "wrong" : "wrong, with NaN or infinities");
}

// The causes that need no look at which values are wrong.
static char *find_general_cause(const Failure *failure) {
    // A race would pass and fail the experiments below by chance.
    if (failure->trial->threads > 1)
        return text_format("%s: %s", failure->trial->cause,
                           varies(failure) ? "a race, since the result differs from run to run"
                                           : "a race, or work that is shared out wrongly");
    char *cause = describe_ignored_param(failure);
    if (cause)
        return cause;
    if (varies(failure))
        return text_copy("differs from run to run: a race, or state that it keeps or never sets");
    return passes_afresh(failure) ? text_copy("keeps stale state from an earlier call") : NULL;
}

static char *find_cause(const Failure *failure, const Survey *survey) {
    char *cause = find_general_cause(failure);
    // Skipping the tail of a padded tensor is a matter of strides, not of tails.
    if (!cause && failure->trial->layout != LAYOUT_PITCHED)
        cause = describe_unwritten(failure);
    if (!cause)
        cause = describe_reliance(failure, survey->name);
    return cause ? cause : describe_values(failure, survey);
}

static char *diagnose_list(const Failure *failure) {
    const AssayOperand *operand = &failure->rig->instance->op->tensors[failure->outcome->tensor];
    const ListFaults faults = list_compare(&failure->set->lists[failure->outcome->tensor],
                                           failure->rig->tensors, rig_tolerance(failure->rig));
    char *cause = find_general_cause(failure);
    if (!cause)
        cause = describe_reliance(failure, operand->counter);
    if (!cause && is_layout_at_fault(failure->trial))
        cause = describe_layout(failure);
    if (!cause)
        cause = failure->trial->cause ? text_copy(failure->trial->cause)
                                      : list_fault_cause(&faults, operand);
    char *summary = list_fault_summary(&faults, operand);
    text_append(&cause, "\n", "%s\nseen %s", summary, failure->trial->context);
    free(summary);
    return cause;
}

void diagnose(const Failure *failure, Verdict *verdict) {
    const Outcome *outcome = failure->outcome;
    if (outcome->message) {
        char *measured =
            outcome->trespass.buffer && !outcome->trespass.wrote ? reach_by_faults(failure) : NULL;
        const Trial *trial = failure->trial;
        text_append(&verdict->errors, "", "%s", measured ? measured : outcome->message);
        text_append(&verdict->errors, "\n", "seen %s", trial->context);
        free(measured);
        return;
    }
    if (instance_has_list(failure->rig->instance, outcome->tensor)) {
        verdict->errors = diagnose_list(failure);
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
