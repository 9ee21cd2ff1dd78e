#include "validation/worker/own_answers.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/doubts.h"
#include "validation/worker/measured_bound.h"
#include "validation/worker/own_calls.h"
#include "validation/worker/test_case.h"
#include "worker/long_work.h"
#include "worker/notices.h"

#include <math.h>
#include <stdlib.h>

enum { SECOND_LOOKS = 12 };

static double stated_bound(StatedTolerance tolerance, AssayType type, double value) {
    const double bound =
        tolerance.ulp * ulp_of(type, value) + tolerance.abs + tolerance.rel * fabs(value);
    // The value is rounded already, so the half that rounding adds must not make up a whole step.
    return assay_types[type].is_float ? bound : floor(bound);
}

static void set_bounds(const OwnOperator *own, DataSet *set, const Response *response, int output,
                       int model) {
    const StatedTolerance tolerance = own->definition.tensors[output].tolerance;
    const bool is_measured = response->outputs[output].shift != NULL;
    const AssayTensor *right = &set->tensors[output];
    Answer *answer = &set->answers[output];
    answer->count = assay_elements(right->shape);
    if (!is_measured && tolerance.ulp + tolerance.abs + tolerance.rel == 0)
        return;
    // Honest kernels differ on 0 / 0, which data such as all zeros brings about.
    const bool nan_is_free = set->kind != ASSAY_DATA_INDEPENDENT || set->nan_rule >= ASSAY_NAN_FREE;
    answer->values = reallocate(answer->values, answer->count, sizeof *answer->values);
    answer->bounds[model] = allocate(answer->count, sizeof(float));
    for (size_t i = 0; i < answer->count; i++) {
        const double value = answer->values[i] = assay_load(right->type, right->data, (ptrdiff_t)i);
        const BoundParts parts =
            is_measured ? measured_bound(response, set, output, i)
                        : (BoundParts){.least = stated_bound(tolerance, right->type, value)};
        double bound = parts.of_inputs + parts.of_rounding + parts.least;
        if (is_measured && model >= OTHER_ROUNDING)
            bound = bound_for_any_rounding(right->type, value, bound);
        answer->bounds[model][i] = isfinite(value) ? bound_with_rounding(right->type, value, bound)
                                   : isnan(value) && nan_is_free ? INFINITY
                                                                 : 0;
    }
}

// Computes the set's outputs too.
static Response measure(const OwnOperator *own, const Instance *instance, const DataSet *set) {
    own_call_reference(own, instance, set);
    if (!own->functions[FUNCTION_NARROWED].origin)
        return (Response){0};
    own_blame(&own->functions[FUNCTION_REFERENCE], instance,
              "no bound can be measured, so give the operator a `tolerance`");
    return response_measure(own, instance, set);
}

// A few results may lie near zero or near a pole by chance. They do not on other data.
static bool is_vague_on_other_data(const OwnOperator *own, const Instance *instance,
                                   uint64_t seed) {
    bool is_vague = true;
    for (int look = 0; look < SECOND_LOOKS && is_vague; look++) {
        TestCase other = {*instance, hash_bytes(seed, &look, sizeof look)};
        other.instance.fixed_inputs = 0;
        DataSet *set = test_case_make_inputs(&other, FILL_RANDOM);
        Response response = measure(own, instance, set);
        char *why = find_vagueness(instance, set, &response);
        is_vague = why != NULL;
        free(why);
        response_free(&response);
        data_set_free(set);
    }
    return is_vague;
}

// Stress data is meant to reach the corners of a function, so it is not held against the bound.
static void give_up_if_in_doubt(const OwnOperator *own, const Instance *instance,
                                const DataSet *set, const Response *response) {
    char *why =
        set->kind == ASSAY_DATA_INDEPENDENT ? find_vagueness(instance, set, response) : NULL;
    if (why && is_vague_on_other_data(own, instance, set->seed))
        notice_give_up(why);
    free(why);
    why = set->kind == ASSAY_DATA_ARBITRARY ? NULL : find_jump(own, instance, set, response);
    if (why)
        notice_give_up(why);
}

void own_answers_compute(const OwnOperator *own, const Instance *instance, DataSet *set,
                         int model) {
    const double start = clock_seconds();
    const Interlude interlude = interlude_begin();
    Response response = measure(own, instance, set);
    give_up_if_in_doubt(own, instance, set, &response);
    interlude_end(interlude);
    for (int i = 0; i < instance->tensor_count; i++)
        if (instance_has(instance, i, ASSAY_OUTPUT))
            set_bounds(own, set, &response, i, model);
    response_free(&response);
    long_work_count(clock_seconds() - start);
}
