#include "validation/worker/doubts.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/measured_bound.h"
#include "validation/worker/own_calls.h"

#include <math.h>
#include <stdlib.h>

// An output is vague if more than one element in so many is.
enum { VAGUE_ONE_IN = 16, NOT_FINITE_ONE_IN = 4 };

// A shift is a jump if most of it stays within one part of the step after so many halvings.
enum { HALVINGS = 4 };
static const double MOST_OF_IT = 0.6, LEAST_JUMP_IN_BOUNDS = 8;

static double element_of(const AssayTensor *tensor, size_t index) {
    return assay_load(tensor->type, tensor->data, (ptrdiff_t)index);
}

static double largest_finite(const AssayTensor *tensor) {
    double largest = 0;
    for (size_t i = 0, count = assay_elements(tensor->shape); i < count; i++) {
        const double size = fabs(element_of(tensor, i));
        largest = size > largest && isfinite(size) ? size : largest;
    }
    return largest;
}

// The bound of a long sum is wide by rights. Short sums, and sparse data, then check the precision.
static double widest_share_for_rounding(const Instance *instance, AssayType type) {
    double longest = 0;
    for (int i = 0; i < instance->tensor_count; i++)
        longest = fmax(longest, shape_volume(instance->plan.tensors[i].shape));
    return fmin(WIDEST_USEFUL_SHARE + 8 * assay_types[type].unit + 16 * longest * ASSAY_UNIT, 0.5);
}

// To be freed; or NULL.
static char *why_vague(const Instance *instance, const DataSet *set, const Response *response,
                       int output) {
    const AssayTensor *right = &set->tensors[output];
    const char *name = instance->op->tensors[output].name;
    const size_t count = assay_elements(right->shape);
    const double largest = largest_finite(right);
    const double for_rounding = widest_share_for_rounding(instance, right->type) * largest;
    size_t not_finite = 0;
    size_t overflowing = 0;
    size_t wide = 0;
    for (size_t i = 0; i < count; i++) {
        const BoundParts parts = measured_bound(response, set, output, i);
        const OutputResponse *measured = &response->outputs[output];
        if (!isfinite(element_of(right, i)))
            not_finite++;
        else if (isnan(measured->shift[i]) || isnan(measured->spread[i]))
            overflowing++;
        else
            wide += largest > 0 && (parts.of_inputs > WIDEST_USEFUL_SHARE * largest ||
                                    parts.of_rounding > for_rounding);
    }
    if (NOT_FINITE_ONE_IN * not_finite > count)
        return text_format("%zu of the %zu elements of %s are NaN or infinite on ordinary data; an "
                           "input may need a `range`, or a parameter a `min`",
                           not_finite, count, name);
    if (VAGUE_ONE_IN * overflowing > count)
        return text_format("%s is NaN or infinite when the reference computes in floats", name);
    if (VAGUE_ONE_IN * wide > count)
        return text_format("rounding alone moves %zu of the %zu elements of %s so far that a bound "
                           "would check nothing; the reference is chaotic, or it cancels, or its "
                           "sums are too long for F32",
                           wide, count, name);
    return NULL;
}

char *find_vagueness(const Instance *instance, const DataSet *set, const Response *response) {
    char *why = NULL;
    for (int i = 0; i < instance->tensor_count && !why; i++)
        why = response->outputs[i].shift ? why_vague(instance, set, response, i) : NULL;
    return why;
}

static double result_part_way(Probe *probe, const OutputResponse *measured, int output,
                              double way) {
    Disturbance disturbance = measured->worst;
    disturbance.held_back = 1 - way;
    return element_of(&probe_run(probe, disturbance)[output], measured->touchiest);
}

// Halving the step halves a smooth function's shift, but one of the halves holds all of a jump.
// Returns the jump's size, or 0.
static double bisect(Probe *probe, const OutputResponse *measured, int output) {
    double ways[] = {0, 1};
    double results[] = {element_of(&probe->set->tensors[output], measured->touchiest),
                        result_part_way(probe, measured, output, 1)};
    const double whole = fabs(results[1] - results[0]);
    if (!(whole > MOST_OF_IT * measured->shift[measured->touchiest]))
        return 0;
    for (int i = 0; i < HALVINGS; i++) {
        const double way = (ways[0] + ways[1]) / 2;
        const double result = result_part_way(probe, measured, output, way);
        const int nearer = fabs(result - results[1]) < fabs(result - results[0]);
        ways[nearer] = way;
        results[nearer] = result;
        if (!(fabs(results[1] - results[0]) > MOST_OF_IT * whole))
            return 0;
    }
    return fabs(results[1] - results[0]);
}

// To be freed; or NULL.
static char *jump_in(const OwnOperator *own, const Instance *instance, const DataSet *set,
                     const Response *response, int output) {
    const OutputResponse *measured = &response->outputs[output];
    const size_t element = measured->touchiest;
    const BoundParts parts = measured_bound(response, set, output, element);
    const double noise = measured->spread[element] + parts.of_rounding + parts.least;
    if (!(measured->shift[element] > LEAST_JUMP_IN_BOUNDS * noise))
        return NULL;
    Probe *probe = probe_create(&own->functions[FUNCTION_REFERENCE], instance, set);
    const double jump = bisect(probe, measured, output);
    probe_free(probe);
    return jump == 0 ? NULL
                     : text_format("element %zu of %s jumps by %.3g when the inputs move by a few "
                                   "ulps, so the reference is not continuous",
                                   element, instance->op->tensors[output].name, jump);
}

char *find_jump(const OwnOperator *own, const Instance *instance, const DataSet *set,
                const Response *response) {
    // With a coarse step, the steps of the inputs themselves would look like jumps.
    if (response->step != FINE_STEP || !is_small_case(instance))
        return NULL;
    char *why = NULL;
    for (int i = 0; i < instance->tensor_count && !why; i++)
        why = response->outputs[i].shift ? jump_in(own, instance, set, response, i) : NULL;
    return why;
}
