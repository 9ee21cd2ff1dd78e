#include "validation/worker/answers.h"

#include "core/base.h"
#include "core/tensor.h"
#include "worker/serve.h"

#include <math.h>
#include <stdlib.h>

enum {
    SAMPLE_RANDOM = 2048,
    SAMPLE_LINE = 1024,    // of each edge
    SAMPLE_SWEEP = 8192,   // a diagonal, which meets every row and column up to this many
    LEAST_SAMPLED = 32768, // below this, a sample would save little
    PILOT = 256,
};

// The bounds of further error models count too, since they can cost many times the value.
static void pilot_element(const AssayOperator *op, const void *args, AssayElement element) {
    element.value = op->element(args, element.tensor, element.at);
    for (element.model = count_words(op->error_models); element.model > 0; element.model--)
        op->bound(args, &element);
}

static double estimate_seconds(const Instance *instance, const void *args, const DataSet *set) {
    double seconds = 0;
    for (int i = 0; i < instance->tensor_count; i++) {
        const AssayShape shape = set->tensors[i].shape;
        const size_t count = assay_elements(shape);
        if (!instance_has_plain_output(instance, i) || count < LEAST_SAMPLED)
            continue;
        // The fastest of several tries, since an interruption can only add time.
        double fastest = INFINITY;
        for (size_t first = count / 2; first < count / 2 + 3 * (size_t)PILOT; first += PILOT) {
            const double start = clock_seconds();
            for (size_t index = first; index < first + PILOT; index++)
                pilot_element(instance->op, args,
                              (AssayElement){i, shape_point(shape, index), .data = set->kind});
            fastest = fmin(fastest, clock_seconds() - start);
        }
        seconds += fastest / PILOT * (double)count;
    }
    return seconds;
}

static int compare_indices(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

// Place `i` of `count` along a line: all of it if it is short, or else both its ends.
static uint32_t along(int i, int count, int length) {
    return (uint32_t)(length <= count ? i % length : i < count / 2 ? i : length - count + i);
}

static void choose_sample(Answer *answer, AssayShape shape, uint64_t seed) {
    const uint32_t width = (uint32_t)shape.width;
    const int rows = assay_rows(shape);
    const int sweep = assay_min(assay_max(shape.width, rows), SAMPLE_SWEEP);
    uint32_t *indices = allocate(SAMPLE_RANDOM + 4 * SAMPLE_LINE + SAMPLE_SWEEP, sizeof *indices);
    size_t count = 0;
    AssayRandom random = {seed};
    for (int i = 0; i < SAMPLE_RANDOM; i++)
        indices[count++] = (uint32_t)(assay_random_bits(&random) % assay_elements(shape));
    for (int i = 0; i < SAMPLE_LINE; i++) {
        indices[count++] = along(i, SAMPLE_LINE, shape.width);
        indices[count++] = along(i, SAMPLE_LINE, shape.width) + (uint32_t)(rows - 1) * width;
        indices[count++] = along(i, SAMPLE_LINE, rows) * width;
        indices[count++] = along(i, SAMPLE_LINE, rows) * width + width - 1;
    }
    for (int i = 0; i < sweep; i++)
        indices[count++] = along(i, sweep, rows) * width + along(i, sweep, shape.width);
    qsort(indices, count, sizeof *indices, compare_indices);
    answer->indices = indices;
    answer->count = 1;
    for (size_t i = 1; i < count; i++)
        if (indices[i] != indices[answer->count - 1])
            indices[answer->count++] = indices[i];
}

// Arrays are made only when a bound needs them, since most image operators are exact.
static void bound_element(const AssayOperator *op, const void *args, AssayElement element,
                          const AssayTensor *output, Answer *answer, size_t entry) {
    const double bound = op->bound(args, &element);
    if (bound == 0)
        return;
    float **bounds = &answer->bounds[element.model];
    if (!*bounds)
        *bounds = allocate(answer->count, sizeof **bounds);
    if (!answer->values)
        answer->values = allocate(answer->count, sizeof *answer->values);
    (*bounds)[entry] = bound_with_rounding(output->type, element.value, bound);
    const AssayTypeInfo *info = &assay_types[output->type];
    const bool saturates = !info->is_float && output->period == 0;
    answer->values[entry] =
        saturates ? fmin(fmax(element.value, info->lowest), info->highest) : element.value;
}

// `unrounded` holds the output if the reference computed it whole, and is NULL otherwise.
static void answer_output(const AssayOperator *op, const void *args, DataSet *set, int index,
                          const double *unrounded) {
    const AssayTensor *output = &set->tensors[index];
    Answer *answer = &set->answers[index];
    const int models = op->bound ? 1 + count_words(op->error_models) : 0;
    AssayElement element = {.tensor = index, .at = {-1}, .data = set->kind};
    for (size_t i = 0; i < answer->count; i++) {
        const size_t place = answer->indices ? answer->indices[i] : i;
        if (answer->indices || ++element.at.x == output->shape.width)
            element.at = shape_point(output->shape, place);
        element.value = unrounded ? unrounded[place] : op->element(args, index, element.at);
        assay_store(output->type, output->data, (ptrdiff_t)place, element.value);
        for (element.model = 0; element.model < models; element.model++)
            if (!(set->unused_models >> element.model & 1))
                bound_element(op, args, element, output, answer, i);
        if (i % 1024 == 1023)
            serve_pulse();
    }
}

void answers_compute(const Instance *instance, DataSet *set, double seconds, uint64_t seed) {
    const AssayOperator *op = instance->op;
    void *args = instance_args(instance, set->tensors);
    AssayTensor wide[ASSAY_MAX_TENSORS];
    for (int i = 0; i < instance->tensor_count; i++) {
        wide[i] = set->tensors[i];
        if (op->reference && instance_has_plain_output(instance, i)) {
            wide[i].type = ASSAY_F64;
            wide[i].data = allocate(assay_elements(wide[i].shape), sizeof(double));
        }
    }
    if (op->reference) {
        void *wide_args = instance_args(instance, wide);
        op->reference(wide_args);
        free(wide_args);
    }
    set->sampled = !op->reference && estimate_seconds(instance, args, set) > seconds;
    for (int i = 0; i < instance->tensor_count; i++) {
        if (instance_has_list(instance, i))
            set->lists[i] = list_answer_compute(instance, args, i);
        if (!instance_has_plain_output(instance, i))
            continue;
        set->answers[i].count = assay_elements(wide[i].shape);
        if (set->sampled && set->answers[i].count >= LEAST_SAMPLED)
            choose_sample(&set->answers[i], wide[i].shape, seed);
        answer_output(op, args, set, i, op->reference ? wide[i].data : NULL);
        if (op->reference)
            free(wide[i].data);
    }
    free(args);
}

int64_t answers_count_findings(const Instance *instance, const DataSet *set) {
    int64_t count = 0;
    for (int i = 0; i < instance->tensor_count; i++) {
        if (!instance->op->tensors[i].findings)
            continue;
        const Answer *answer = &set->answers[i];
        count += (int64_t)set->lists[i].sure;
        for (size_t entry = 0; entry < answer->count; entry++) {
            const size_t place = answer->indices ? answer->indices[entry] : entry;
            count +=
                assay_load(set->tensors[i].type, set->tensors[i].data, (ptrdiff_t)place) != 0 &&
                !(answer->bounds[0] && isinf(answer->bounds[0][entry]));
        }
    }
    return count;
}

void wire_data_set(Wire *wire, const Instance *instance, DataSet *set) {
    WIRE(wire, set->kind);
    WIRE(wire, set->sampled);
    for (int i = 0; i < instance->tensor_count; i++) {
        Answer *answer = &set->answers[i];
        wire_tensor(wire, &set->tensors[i]);
        WIRE(wire, answer->count);
        WIRE_ARRAY(wire, answer->indices, answer->count);
        WIRE_ARRAY(wire, answer->values, answer->count);
        for (int model = 0; model < ASSAY_MAX_MODELS; model++)
            WIRE_ARRAY(wire, answer->bounds[model], answer->count);
        wire_list_answer(wire, &set->lists[i]);
    }
}

void data_set_free(DataSet *set) {
    for (int i = 0; set && i < ASSAY_MAX_TENSORS; i++) {
        free(set->tensors[i].data);
        free(set->answers[i].indices);
        free(set->answers[i].values);
        for (int model = 0; model < ASSAY_MAX_MODELS; model++)
            free(set->answers[i].bounds[model]);
        list_answer_free(&set->lists[i]);
    }
    free(set);
}
