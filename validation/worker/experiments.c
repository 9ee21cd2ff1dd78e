#include "validation/worker/experiments.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/checked_run.h"

#include <stdlib.h>
#include <string.h>

enum { REPEATS = 3 };
static const double MOST_WORK_FOR_PARAMS = 2e7;

static bool passes(Testbed *testbed, DataSet *set, Poisons poisons) {
    const Outcome outcome = testbed_try(testbed, set, poisons);
    free(outcome.message);
    return outcome.status == STATUS_PASSED;
}

bool passes_with_poisons(const Failure *failure, Poisons poisons) {
    return passes(failure->testbed, failure->set, poisons);
}

bool varies_between_runs(const Failure *failure) {
    for (int i = 0; i < REPEATS; i++)
        if (passes_with_poisons(failure, failure->poisons) ||
            testbed_hash_outputs(failure->testbed) != failure->hash)
            return true;
    return false;
}

static Testbed *testbed_like(const Failure *failure, Layout layout) {
    Setting setting = failure->testbed->setting;
    setting.layout = layout;
    return testbed_create(failure->testbed->kernel, failure->testbed->instance, setting);
}

static Testbed *twin_testbed(const Failure *failure) {
    return testbed_like(failure, (Layout){failure->testbed->setting.layout.kind});
}

// Tries the data once, and frees the testbed.
static bool passes_once(Testbed *testbed, DataSet *set, Poisons poisons) {
    const bool passed = passes(testbed, set, poisons);
    testbed_free(testbed);
    return passed;
}

bool passes_with_layout(const Failure *failure, Layout layout) {
    return passes_once(testbed_like(failure, layout), failure->set, failure->poisons);
}

bool passes_with_fill(const Failure *failure, Fill fill) {
    return passes_once(twin_testbed(failure), test_case_inputs(failure->test_case, fill),
                       failure->poisons);
}

// Ordinary data that is not the failure's own.
static Fill other_fill(const Failure *failure) {
    return failure->trial->fill == FILL_SECOND ? FILL_RANDOM : FILL_SECOND;
}

bool passes_afresh(const Failure *failure) {
    static size_t fresh_shift;
    if (failure->testbed->setting.layout.kind != LAYOUT_DENSE)
        return false;
    passes_with_fill(failure, other_fill(failure));
    fresh_shift = fresh_shift % 32768 + 4096 + 256;
    return passes_with_layout(failure, (Layout){LAYOUT_DENSE, fresh_shift});
}

static bool lies_within(const Survey *inner, const Survey *outer) {
    return inner->low.x >= outer->low.x && inner->high.x <= outer->high.x &&
           inner->low.y >= outer->low.y && inner->high.y <= outer->high.y &&
           inner->low.z >= outer->low.z && inner->high.z <= outer->high.z &&
           inner->low.n >= outer->low.n && inner->high.n <= outer->high.n &&
           inner->deepest <= outer->deepest;
}

bool is_tied_to_place(const Failure *failure, const Survey *survey) {
    Testbed *testbed = twin_testbed(failure);
    DataSet *set = test_case_inputs(failure->test_case, other_fill(failure));
    const Outcome outcome = testbed_try(testbed, set, failure->poisons);
    bool is_tied = outcome.tensor == failure->outcome->tensor;
    if (is_tied) {
        const Survey other = survey_output(testbed, set, outcome.tensor, failure->poisons.output);
        is_tied = lies_within(&other, survey);
    }
    free(outcome.message);
    testbed_free(testbed);
    return is_tied;
}

// Whether the testbed's outputs are right for the same inputs in another case.
static bool outputs_suit(const Testbed *testbed, const DataSet *own, const Instance *other) {
    for (int i = 0; i < other->tensor_count; i++)
        if (own->tensors[i].type != other->plan.tensors[i].type ||
            !shape_equal(own->tensors[i].shape, other->plan.tensors[i].shape))
            return false;
    DataSet *set = data_set_create(other, own->kind);
    for (int i = 0; i < other->tensor_count; i++)
        if (instance_has(other, i, ASSAY_INPUT))
            tensor_copy(&set->tensors[i], &own->tensors[i]);
    answers_compute(other, set, testbed_tolerance(testbed).model);
    size_t wrong = 0;
    size_t checked = 0;
    for (int i = 0; i < other->tensor_count; i++) {
        if (!instance_has(other, i, ASSAY_OUTPUT))
            continue;
        const Comparison comparison =
            compare_output(set, i, testbed->tensors, testbed_tolerance(testbed), NULL, NULL);
        wrong += comparison.wrong;
        checked += comparison.checked;
    }
    data_set_free(set);
    return wrong == 0 && checked > 0;
}

static bool other_data_suits(const Failure *failure, const Instance *other) {
    Testbed *testbed = twin_testbed(failure);
    DataSet *set = test_case_inputs(failure->test_case, other_fill(failure));
    const Outcome outcome = testbed_try(testbed, set, failure->poisons);
    const bool suits = outcome.tensor >= 0 && outputs_suit(testbed, set, other);
    free(outcome.message);
    testbed_free(testbed);
    return suits;
}

int find_ignored_param(const Failure *failure) {
    const Instance *instance = failure->testbed->instance;
    const AssayOperator *op = instance->op;
    if (instance->plan.flops + instance->plan.bytes > MOST_WORK_FOR_PARAMS)
        return -1;
    for (int i = 0; i < operator_param_count(op); i++) {
        Value values[ASSAY_MAX_PARAMS];
        memcpy(values, instance->values, sizeof values);
        Instance other;
        if (value_preset(&op->params[i], &values[i]) &&
            !value_equal(&values[i], &instance->values[i]) && instance_define(&other, op, values) &&
            outputs_suit(failure->testbed, failure->set, &other) &&
            other_data_suits(failure, &other))
            return i;
    }
    return -1;
}

int find_fitting_model(const Failure *failure) {
    const Testbed *testbed = failure->testbed;
    int fitting = 0;
    double most_used = 0;
    for (int model = count_words(testbed->instance->op->error_models); model > 0; model--) {
        answers_compute(testbed->instance, failure->set, model);
        const Comparison comparison =
            compare_output(failure->set, failure->outcome->tensor, testbed->tensors,
                           (Tolerance){.model = model}, NULL, NULL);
        if (comparison.wrong == 0 && comparison.bound_used > most_used) {
            fitting = model;
            most_used = comparison.bound_used;
        }
    }
    return fitting;
}
