#include "validation/worker/study.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/marks.h"
#include "validation/worker/trials.h"
#include "worker/chores.h"
#include "worker/crash.h"
#include "worker/registry.h"
#include "worker/serve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// With --sample, a reference that would take longer is computed for a sample.
static const double MAIN_SECONDS = 2, STRESS_SECONDS = 0.25;

// The share of the machine's memory that a worker's sets may take, beyond those that it must keep.
static const double KEPT_SHARE = 1.0 / 16;

static Study current;

Study *study_current(void) {
    if (!current.instance.op)
        die("the runner has selected no case");
    return &current;
}

static bool holds_non_finite(const AssayTensor *tensor) {
    for (size_t i = 0; i < assay_elements(tensor->shape); i++)
        if (!isfinite(assay_load(tensor->type, tensor->data, (ptrdiff_t)i)))
            return true;
    return false;
}

int study_retouches(const Study *study, int index, AssayPoint places[RETOUCHES]) {
    const Instance *instance = &study->instance;
    const AssayTensor *tensor = &instance->plan.tensors[index];
    if (!instance_has(instance, index, ASSAY_INPUT) || tensor->constant || tensor->unread ||
        instance->op->tensors[index].domain.always_drawn)
        return 0;
    AssayRandom random = {hash_bytes(study->seed, &index, sizeof index)};
    for (int i = 0; i < RETOUCHES; i++)
        places[i] = inner_point(tensor, &random);
    return RETOUCHES;
}

// The elements trade places, so that even the user's data stays what it was in kind.
static void retouch(const Study *study, int index, const AssayTensor *tensor) {
    AssayPoint places[RETOUCHES];
    const int count = study_retouches(study, index, places);
    for (int i = 0; i + 1 < count; i++) {
        const double moved = assay_get(tensor, places[i]);
        assay_set(tensor, places[i], assay_get(tensor, places[i + 1]));
        assay_set(tensor, places[i + 1], moved);
    }
}

static void make_input(const Study *study, DataSet *set, const void *args, int index, Fill asked) {
    const AssayOperator *op = study->instance.op;
    const AssayTensor *tensor = args_tensor(op, args, index);
    const Fill fill = fill_for_input(&study->instance, index, asked);
    if (tensor->unread) {
        tensor_fill_bytes(tensor, 0xFF);
    } else if (fill == FILL_RANDOM && study->given[index].data) {
        tensor_copy(tensor, &study->given[index]);
        set->kind = ASSAY_DATA_ARBITRARY;
        set->has_non_finite |= holds_non_finite(tensor);
    } else {
        fill_input(&study->instance, index, tensor, fill, study->seed);
        if (op->draw && fill_is_ordinary(fill))
            op->draw(args, tensor, &(AssayRandom){hash_bytes(study->seed, &fill, sizeof fill)});
    }
    serve_pulse();
}

DataSet *study_make_inputs(const Study *study, Fill fill) {
    const Instance *instance = &study->instance;
    DataSet *set = data_set_create(instance, fill_data_kind(fill));
    if (study->may_sample)
        set->sample_after = fill < FILL_HIGHEST ? MAIN_SECONDS : STRESS_SECONDS;
    set->seed = study->seed + fill;
    void *args = instance_args(instance, set->tensors);
    for (int i = 0; i < instance->tensor_count; i++)
        if (instance_has(instance, i, ASSAY_INPUT))
            make_input(study, set, args, i, fill);
    AssayRandom random = {study->seed};
    for (int i = 0; i < instance->tensor_count && fill == FILL_TIES; i++)
        if (instance_has(instance, i, ASSAY_INPUT) && !set->tensors[i].unread)
            instance->op->ties(args, args_tensor(instance->op, args, i), &random);
    for (int i = 0; i < instance->tensor_count && fill == FILL_RETOUCHED; i++)
        retouch(study, i, &set->tensors[i]);
    free(args);
    return set;
}

static void discard_set(Study *study, int fill) {
    data_set_free(study->sets[fill]);
    study->sets[fill] = NULL;
}

// Every kernel asks for the sets in the same order, so keeping the first ones saves the most.
static void make_room_for_set(Study *study, Fill in_use) {
    static double most;
    if (most == 0)
        most = KEPT_SHARE * (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double kept = 0;
    for (Fill fill = FILL_RETOUCHED + 1; fill < FILL_COUNT; fill++) {
        kept += (double)data_set_bytes(study->sets[fill]);
        if (kept > most && fill != in_use)
            discard_set(study, fill);
    }
}

DataSet *study_inputs(Study *study, Fill fill) {
    static Fill last_returned;
    if (!study->sets[fill]) {
        make_room_for_set(study, last_returned);
        const char *context = crash_set_context("in the fixture, not in the kernel");
        study->sets[fill] = study_make_inputs(study, fill);
        crash_set_context(context);
    }
    if (fill > FILL_RETOUCHED)
        last_returned = fill;
    return study->sets[fill];
}

DataSet *study_data(Study *study, Fill fill) {
    DataSet *set = study_inputs(study, fill);
    answers_compute(&study->instance, set, 0);
    return set;
}

char *handle_select(Wire *request, Wire *reply) {
    (void)reply;
    for (int i = 0; i < FILL_COUNT; i++)
        discard_set(&current, i);
    for (int i = 0; i < ASSAY_MAX_TENSORS; i++) {
        free(current.given[i].data);
        current.given[i].data = NULL;
    }
    const AssayOperator *op = registry_operator(wire_get_text(request));
    if (!op)
        return text_copy("it does not hold that operator");
    Value values[ASSAY_MAX_PARAMS];
    wire_values(request, op, values);
    if (!instance_define(&current.instance, op, values))
        return text_copy(current.instance.plan.refusal);
    chores_begin_case(op->name);
    WIRE(request, current.seed);
    current.may_sample = wire_get_int(request);
    current.seed =
        hash_bytes(current.seed, values, (size_t)operator_param_count(op) * sizeof *values);
    for (int index; (index = wire_get_int(request)) >= 0 && index < ASSAY_MAX_TENSORS;)
        wire_tensor(request, &current.given[index]);
    return NULL;
}

static bool is_needed(const Study *study, Fill fill, Export export) {
    if (export.for_timing && (fill == FILL_RANDOM || fill == FILL_RETOUCHED))
        return true;
    return fill_applies(&study->instance, fill) && trials_use(fill, export.depth);
}

char *handle_export(Wire *request, Wire *reply) {
    Export export;
    WIRE(request, export);
    Study *study = study_current();
    Fill fill = export.first_set;
    while (fill < FILL_COUNT && !is_needed(study, fill, export))
        fill++;
    wire_put_int(reply, fill < FILL_COUNT ? (int)fill : NO_MORE_SETS);
    if (fill == FILL_COUNT)
        return NULL;
    DataSet *set = study_inputs(study, fill);
    for (int model = 0; model < ASSAY_MAX_MODELS; model++)
        if (export.models >> model & 1)
            answers_compute(&study->instance, set, model);
    wire_data_set(reply, &study->instance, set);
    return NULL;
}

char *handle_import(Wire *request, Wire *reply) {
    (void)reply;
    const int fill = wire_get_int(request);
    wire_expect(request, fill >= 0 && fill < FILL_COUNT);
    Study *study = study_current();
    discard_set(study, fill);
    study->sets[fill] = allocate(1, sizeof(DataSet));
    wire_data_set(request, &study->instance, study->sets[fill]);
    return NULL;
}
