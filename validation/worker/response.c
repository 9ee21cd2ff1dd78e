#include "validation/worker/response.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/own_calls.h"

#include <math.h>
#include <stdlib.h>

// In one pattern, the moves of several inputs may cancel. That they do in all of these is too rare
// to be seen. In a long sum the spread is the most of the bound, so a large case needs fewer.
enum { PATTERNS = 6, PATTERNS_FOR_LONG_SUMS = 2, LONG_SUM = 64 };

enum { STRETCH = 16 }; // elements

double ulp_of(AssayType type, double value) {
    const AssayTypeInfo *info = &assay_types[type];
    if (!info->is_float)
        return 1;
    // Without its sign and its fraction, a double is the power of two at or below its size.
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= 0x7FFULL << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return 2 * info->unit * (power > info->least_normal ? power : info->least_normal);
}

static bool is_measured_output(const OwnOperator *own, const Instance *instance, int index) {
    return instance_has(instance, index, ASSAY_OUTPUT) &&
           assay_types[instance->plan.tensors[index].type].is_float &&
           !own->definition.tensors[index].tolerance.is_stated;
}

static double share_not_zero(const AssayTensor *tensor) {
    const size_t count = assay_elements(tensor->shape);
    size_t not_zero = 0;
    for (size_t i = 0; i < count; i++)
        not_zero += assay_load(tensor->type, tensor->data, (ptrdiff_t)i) != 0;
    return (double)not_zero / (double)count;
}

// A reference that sums in pairs, or with Kahan's correction, hides how long its sums are.
static double guess_terms(const Instance *instance, const DataSet *set) {
    double outputs = 0;
    double largest = 0;
    double density = 1;
    for (int i = 0; i < instance->tensor_count; i++) {
        const double elements = shape_volume(set->tensors[i].shape);
        if (instance_has(instance, i, ASSAY_OUTPUT))
            outputs = fmax(outputs, elements);
        else if (instance_has(instance, i, ASSAY_INPUT))
            largest = fmax(largest, elements);
        if (instance_has(instance, i, ASSAY_INPUT) && set->kind == ASSAY_DATA_ARBITRARY)
            density = fmin(density, share_not_zero(&set->tensors[i]));
    }
    return fmin(fmax(instance->plan.flops / 2, largest) / outputs, largest) * density;
}

// Such a sum shows in no tensor's shape. An input of zero adds to it if its own result is not zero.
static double guess_row_terms(const Instance *instance, const DataSet *set) {
    double terms = 0;
    for (int i = 0; i < instance->tensor_count && set->kind == ASSAY_DATA_ARBITRARY; i++)
        for (int j = 0; j < instance->tensor_count; j++)
            if (instance_has(instance, i, ASSAY_INPUT) && instance_has(instance, j, ASSAY_OUTPUT) &&
                shape_equal(set->tensors[i].shape, set->tensors[j].shape))
                terms = fmax(terms, set->tensors[j].shape.width * share_not_zero(&set->tensors[j]));
    return terms;
}

// The inputs move too, since round numbers may sum exactly in this order and not in another.
static void measure_spread(Response *response, Probe *probe, uint64_t seed) {
    for (Rounding rounding = ROUND_UP; rounding <= ROUND_DOWN; rounding++) {
        const AssayTensor *tensors =
            probe_run(probe, (Disturbance){seed, response->step, .rounding = rounding});
        for (int i = 0; i < ASSAY_MAX_TENSORS; i++) {
            float *spread = response->outputs[i].spread;
            for (size_t j = 0, count = spread ? assay_elements(tensors[i].shape) : 0; j < count;
                 j++) {
                const float result =
                    (float)assay_load(tensors[i].type, tensors[i].data, (ptrdiff_t)j);
                const float gap = fabsf(spread[j] - result);
                spread[j] = rounding == ROUND_UP ? result : isfinite(gap) ? gap : NAN;
            }
        }
    }
}

static void note_shifts(OutputResponse *output, const AssayTensor *right, const AssayTensor *moved,
                        Disturbance disturbance) {
    float most = fmaxf(output->shift[output->touchiest], 0);
    for (size_t i = 0, count = assay_elements(right->shape); i < count; i++) {
        const float shift = (float)fabs(assay_load(right->type, moved->data, (ptrdiff_t)i) -
                                        assay_load(right->type, right->data, (ptrdiff_t)i));
        if (!isfinite(shift))
            continue;
        output->shift[i] = output->shift[i] > shift ? output->shift[i] : shift;
        if (shift > most) {
            most = shift;
            output->touchiest = i;
            output->worst = disturbance;
        }
    }
}

static void measure_shifts(Response *response, Probe *probe, AssayRandom *random) {
    const bool is_long = response->terms >= LONG_SUM && !is_small_case(probe->original);
    for (int pattern = 0; pattern < (is_long ? PATTERNS_FOR_LONG_SUMS : PATTERNS); pattern++) {
        // A parameter may have to be whole, as the exponent of a negative number must.
        const Disturbance disturbance = {assay_random_bits(random), response->step, pattern > 0};
        const AssayTensor *tensors = probe_run(probe, disturbance);
        for (int i = 0; i < ASSAY_MAX_TENSORS; i++)
            if (response->outputs[i].shift)
                note_shifts(&response->outputs[i], &probe->set->tensors[i], &tensors[i],
                            disturbance);
    }
}

static double find_spread_per_shift(const OutputResponse *output, const AssayTensor *right) {
    double spreads = 0;
    double shifts = 0;
    for (size_t i = 0, count = assay_elements(right->shape); i < count; i++) {
        if (isnan(output->spread[i]) || isnan(output->shift[i]))
            continue;
        const double ulp = ulp_of(right->type, assay_load(right->type, right->data, (ptrdiff_t)i));
        spreads += output->spread[i] > ulp ? output->spread[i] - ulp : 0;
        shifts += output->shift[i];
    }
    return shifts > 0 ? spreads / shifts : 0;
}

// A filter rings after an outlier, and among zeros. Where that crosses zero an element hardly
// responds, but it has the errors of those before it. So on such data, an element that responds at
// all gets the largest spread in its stretch and in those on both sides.
static void share_spreads(const OutputResponse *output, const AssayTensor *right) {
    float *spread = output->spread;
    const size_t count = assay_elements(right->shape);
    float *most = allocate(count / STRETCH + 3, sizeof *most); // with a spare at each end
    for (size_t i = 0; i < count; i++) {
        const double ulp = ulp_of(right->type, assay_load(right->type, right->data, (ptrdiff_t)i));
        if (spread[i] - ulp > most[i / STRETCH + 1])
            most[i / STRETCH + 1] = (float)(spread[i] - ulp);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t near = i / STRETCH; near < i / STRETCH + 3 && output->shift[i] > 0; near++)
            spread[i] = most[near] > spread[i] ? most[near] : spread[i];
    free(most);
}

// Small integers that sum exactly in one order do so in all.
static bool is_exact_on_integers(Probe *probe) {
    if (probe->set->kind != ASSAY_DATA_INTEGERS)
        return false;
    probe_run(probe, (Disturbance){0});
    return probe->is_exact;
}

Response response_measure(const OwnOperator *own, const Instance *instance, const DataSet *set) {
    Response response = {.step = probe_step(instance),
                         .terms = guess_terms(instance, set),
                         .row_terms = guess_row_terms(instance, set)};
    bool is_needed = false;
    for (int i = 0; i < instance->tensor_count; i++) {
        if (!is_measured_output(own, instance, i))
            continue;
        is_needed = true;
        const size_t count = assay_elements(set->tensors[i].shape);
        response.outputs[i] =
            (OutputResponse){allocate(count, sizeof(float)), allocate(count, sizeof(float))};
        for (size_t j = 0; j < count; j++)
            response.outputs[i].shift[j] = NAN;
    }
    if (!is_needed)
        return response;
    Probe *probe = probe_create(&own->functions[FUNCTION_NARROWED], instance, set);
    AssayRandom random = {set->seed};
    if (!is_exact_on_integers(probe))
        measure_spread(&response, probe, assay_random_bits(&random));
    measure_shifts(&response, probe, &random);
    probe_free(probe);
    for (int i = 0; i < instance->tensor_count; i++) {
        OutputResponse *output = &response.outputs[i];
        if (output->shift)
            output->spread_per_shift = find_spread_per_shift(output, &set->tensors[i]);
        if (output->shift && set->kind != ASSAY_DATA_INDEPENDENT)
            share_spreads(output, &set->tensors[i]);
    }
    return response;
}

void response_free(Response *response) {
    for (int i = 0; i < ASSAY_MAX_TENSORS; i++) {
        free(response->outputs[i].spread);
        free(response->outputs[i].shift);
    }
}
