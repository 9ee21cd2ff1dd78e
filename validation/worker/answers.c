#include "validation/worker/answers.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/own_answers.h"
#include "validation/worker/sampling.h"
#include "worker/crash.h"
#include "worker/long_work.h"
#include "worker/registry.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

// A piece of work is at most so many elements, and fewer if there would be too few pieces to share.
enum { MOST_IN_A_PIECE = 256, LEAST_PIECES = 64 };

DataSet *data_set_create(const Instance *instance, AssayData kind) {
    DataSet *set = allocate(1, sizeof *set);
    set->kind = kind;
    set->nan_rule = instance->op->nan_rule;
    for (int i = 0; i < instance->tensor_count; i++) {
        AssayTensor *tensor = &set->tensors[i];
        *tensor = instance->plan.tensors[i];
        tensor->data = tensor_present(tensor) ? allocate(assay_bytes(tensor), 1) : NULL;
    }
    return set;
}

// The work on one output under one error model.
typedef struct {
    AssayResults results;
    const AssayOperator *op;
    const void *args;
    const AssayTensor *output;
    const Answer *answer;
    int model;               // which may be the twin of the request's
    const double *unrounded; // all values, if `reference` has computed them
    size_t piece;            // elements
    atomic_bool *has_bounds, *has_values;
} Job;

// Threads share the flag, so it is written only once.
static void raise_flag(atomic_bool *flag) {
    if (!*flag)
        *flag = true;
}

static void record(const Job *job, size_t entry, size_t place, double value, double bound) {
    const AssayTensor *output = job->output;
    assay_store(output->type, output->data, (ptrdiff_t)place, value);
    if (isnan(value) && job->op->nan_rule >= ASSAY_NAN_FREE)
        bound = INFINITY;
    if (job->model >= OTHER_ROUNDING)
        bound = bound_for_any_rounding(output->type, value, bound);
    // An F16 image may round the other way, and only the unrounded value tells which way that is.
    const bool rounds_to_half = output->type == ASSAY_F16 && isfinite(value) &&
                                assay_load(ASSAY_F16, output->data, (ptrdiff_t)place) != value;
    if (bound == 0 && !rounds_to_half)
        return;
    if (bound != 0) {
        raise_flag(job->has_bounds);
        job->answer->bounds[job->model][entry] = bound_with_rounding(output->type, value, bound);
    }
    raise_flag(job->has_values);
    const AssayTypeInfo *info = &assay_types[output->type];
    const bool saturates = !info->is_float && output->period == 0;
    job->answer->values[entry] = saturates ? fmin(fmax(value, info->lowest), info->highest) : value;
}

static void put_element(const AssayResults *results, AssayPoint at, double value, double bound) {
    const Job *job = (const Job *)results;
    const size_t place = (size_t)assay_index(job->output, at);
    record(job, place, place, value, bound);
}

static void answer_piece(const void *context, int64_t number) {
    const Job *job = context;
    const Answer *answer = job->answer;
    const size_t first = (size_t)number * job->piece;
    AssayElement element = job->results.request;
    for (size_t i = first; i < first + job->piece && i < answer->count; i++) {
        const size_t place = answer->indices ? answer->indices[i] : i;
        if (answer->indices || i == first || ++element.at.x == job->output->shape.width)
            element.at = shape_point(job->output->shape, place);
        element.value = job->unrounded ? job->unrounded[place]
                                       : job->op->element(job->args, element.tensor, element.at);
        record(job, i, place, element.value,
               job->op->bound ? job->op->bound(job->args, &element) : 0);
    }
}

static void answer_all(Job *job) {
    const AssayOperator *op = job->op;
    if (op->all_elements && !job->answer->indices) {
        op->all_elements(job->args, &job->results);
        return;
    }
    const size_t count = job->answer->count;
    job->piece = (size_t)assay_clamp((int)(count / LEAST_PIECES), 1, MOST_IN_A_PIECE);
    const bool is_shared = op->thread_safe || registry_is_bundled(op);
    (is_shared ? long_work_share : long_work_watch)(
        (int64_t)((count + job->piece - 1) / job->piece), answer_piece, job);
}

// Pages that are never written cost nothing, and most image operators have no bounds to write.
static void answer_output(Job job, Answer *answer) {
    float **bounds = &answer->bounds[job.model];
    const bool had_values = answer->values != NULL;
    *bounds = allocate(answer->count, sizeof **bounds);
    if (!had_values)
        answer->values = allocate(answer->count, sizeof *answer->values);
    atomic_bool has_bounds = false;
    atomic_bool has_values = had_values;
    job.answer = answer;
    job.has_bounds = &has_bounds;
    job.has_values = &has_values;
    answer_all(&job);
    if (!has_bounds) {
        free(*bounds);
        *bounds = NULL;
    }
    if (!has_values) {
        free(answer->values);
        answer->values = NULL;
    }
}

// The work of a reference that computes whole outputs in one call.
typedef struct {
    const Instance *instance;
    DataSet *set;
    AssayTensor wide[ASSAY_MAX_TENSORS]; // with unrounded outputs, where `reference` writes those
} Whole;

static bool uses_reference(const AssayOperator *op) {
    return op->reference && !op->all_elements;
}

static void compute_whole(const void *context, int64_t unused) {
    (void)unused;
    const Whole *whole = context;
    const Instance *instance = whole->instance;
    void *args = instance_args(instance, whole->wide);
    if (uses_reference(instance->op))
        instance->op->reference(args);
    for (int i = 0; i < instance->tensor_count && !whole->set->known_models; i++)
        if (instance_has_list(instance, i))
            whole->set->lists[i] = list_answer_compute(instance, args, i);
    free(args);
}

static void choose_elements(const Instance *instance, DataSet *set) {
    const bool is_slow = set->sample_after > 0 && instance->op->element &&
                         reference_seconds(instance, set) > set->sample_after;
    for (int i = 0; i < instance->tensor_count; i++) {
        if (!instance_has_plain_output(instance, i))
            continue;
        set->answers[i].count = assay_elements(set->tensors[i].shape);
        if (is_slow)
            choose_sample(&set->answers[i], set->tensors[i].shape, set->seed);
        set->sampled |= set->answers[i].indices != NULL;
    }
}

static void compute_by_fixture(const Instance *instance, DataSet *set, int model) {
    const AssayOperator *op = instance->op;
    const char *context = crash_set_context("in the reference or the fixture, not in the kernel");
    if (!set->known_models)
        choose_elements(instance, set);
    Whole whole = {instance, set};
    for (int i = 0; i < instance->tensor_count; i++) {
        whole.wide[i] = set->tensors[i];
        if (uses_reference(op) && instance_has_plain_output(instance, i)) {
            whole.wide[i].type = ASSAY_F64;
            whole.wide[i].data = allocate(assay_elements(whole.wide[i].shape), sizeof(double));
        }
    }
    if (uses_reference(op) || op->list)
        (registry_is_bundled(op) ? long_work_share : long_work_watch)(1, compute_whole, &whole);
    void *args = instance_args(instance, set->tensors);
    // Roundings that all go one way do not cancel, even on random data.
    const bool errors_add_up = model >= OTHER_ROUNDING && set->kind == ASSAY_DATA_INDEPENDENT;
    for (int i = 0; i < instance->tensor_count; i++) {
        if (!instance_has_plain_output(instance, i))
            continue;
        const AssayElement request = {.tensor = i,
                                      .data = errors_add_up ? ASSAY_DATA_ARBITRARY : set->kind,
                                      .model = model % OTHER_ROUNDING};
        answer_output((Job){.results = {request, put_element, long_work_share},
                            .op = op,
                            .args = args,
                            .output = &set->tensors[i],
                            .model = model,
                            .unrounded = uses_reference(op) ? whole.wide[i].data : NULL},
                      &set->answers[i]);
        if (uses_reference(op))
            free(whole.wide[i].data);
    }
    free(args);
    crash_set_context(context);
}

void answers_compute(const Instance *instance, DataSet *set, int model) {
    if (set->known_models >> model & 1)
        return;
    const OwnOperator *own = own_operator_of(instance->op);
    if (own)
        own_answers_compute(own, instance, set, model);
    else
        compute_by_fixture(instance, set, model);
    set->known_models |= 1U << model;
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

size_t data_set_bytes(const DataSet *set) {
    size_t bytes = 0;
    for (int i = 0; set && i < ASSAY_MAX_TENSORS; i++) {
        const Answer *answer = &set->answers[i];
        bytes += set->tensors[i].data ? assay_bytes(&set->tensors[i]) : 0;
        bytes += answer->values ? answer->count * sizeof *answer->values : 0;
        for (int model = 0; model < MODEL_COUNT; model++)
            bytes += answer->bounds[model] ? answer->count * sizeof(float) : 0;
    }
    return bytes;
}

void wire_data_set(Wire *wire, const Instance *instance, DataSet *set) {
    WIRE(wire, set->kind);
    WIRE(wire, set->seed);
    WIRE(wire, set->known_models);
    WIRE(wire, set->nan_rule);
    WIRE(wire, set->has_non_finite);
    WIRE(wire, set->sampled);
    for (int i = 0; i < instance->tensor_count; i++) {
        Answer *answer = &set->answers[i];
        wire_tensor(wire, &set->tensors[i]);
        WIRE(wire, answer->count);
        WIRE_ARRAY(wire, answer->indices, answer->count);
        WIRE_ARRAY(wire, answer->values, answer->count);
        for (int model = 0; model < MODEL_COUNT; model++)
            WIRE_ARRAY(wire, answer->bounds[model], answer->count);
        wire_list_answer(wire, &set->lists[i]);
    }
}

void data_set_free(DataSet *set) {
    for (int i = 0; set && i < ASSAY_MAX_TENSORS; i++) {
        free(set->tensors[i].data);
        free(set->answers[i].indices);
        free(set->answers[i].values);
        for (int model = 0; model < MODEL_COUNT; model++)
            free(set->answers[i].bounds[model]);
        list_answer_free(&set->lists[i]);
    }
    free(set);
}
