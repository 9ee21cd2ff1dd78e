#include "validation/worker/study.h"

#include "core/base.h"
#include "core/tensor.h"
#include "worker/crash.h"
#include "worker/registry.h"
#include "worker/serve.h"

#include <stdlib.h>
#include <string.h>

// A reference that would take longer is computed for a sample.
static const double MAIN_SECONDS = 2, STRESS_SECONDS = 0.25;
static const double MOST_BYTES_KEPT = 256e6;

static Study current;

Study *study_current(void) {
    if (!current.instance.op)
        die("the runner has selected no case");
    return &current;
}

static Fill fill_of(const Instance *instance, int index, Fill fill) {
    if (instance->plan.tensors[index].constant && (fill == FILL_SECOND || fill == FILL_LATER))
        return FILL_RANDOM;
    const bool is_valid =
        fill_is_ordinary(fill) || !instance->op->tensors[index].domain.always_drawn;
    return is_valid ? fill : FILL_RANDOM;
}

static void make_input(const Study *study, DataSet *set, const void *args, int index, Fill asked) {
    const AssayOperator *op = study->instance.op;
    const AssayTensor *tensor = args_tensor(op, args, index);
    const Fill fill = fill_of(&study->instance, index, asked);
    if (tensor->unread) {
        tensor_fill_bytes(tensor, 0xFF);
    } else if (fill == FILL_RANDOM && study->given[index].data) {
        tensor_copy(tensor, &study->given[index]);
        set->kind = ASSAY_DATA_ARBITRARY;
    } else {
        fill_input(&study->instance, index, tensor, fill, study->seed);
        if (op->draw && fill_is_ordinary(fill))
            op->draw(args, tensor, &(AssayRandom){hash_bytes(study->seed, &fill, sizeof fill)});
    }
    serve_pulse();
}

DataSet *study_make_inputs(const Study *study, Fill fill) {
    const Instance *instance = &study->instance;
    DataSet *set = allocate(1, sizeof *set);
    set->kind = fill_data_kind(fill);
    for (int i = 0; i < instance->tensor_count; i++) {
        AssayTensor *tensor = &set->tensors[i];
        *tensor = instance->plan.tensors[i];
        tensor->data = tensor_present(tensor) ? allocate(assay_bytes(tensor), 1) : NULL;
    }
    void *args = instance_args(instance, set->tensors);
    for (int i = 0; i < instance->tensor_count; i++)
        if (instance_has(instance, i, ASSAY_INPUT))
            make_input(study, set, args, i, fill);
    AssayRandom random = {study->seed};
    for (int i = 0; i < instance->tensor_count && fill == FILL_TIES; i++)
        if (instance_has(instance, i, ASSAY_INPUT) && !set->tensors[i].unread)
            instance->op->ties(args, args_tensor(instance->op, args, i), &random);
    free(args);
    return set;
}

static void discard_set(Study *study, int fill) {
    data_set_free(study->sets[fill]);
    study->sets[fill] = NULL;
}

const DataSet *study_data(Study *study, Fill fill) {
    if (study->sets[fill])
        return study->sets[fill];
    for (int i = 0; i < FILL_COUNT && study->instance.plan.bytes > MOST_BYTES_KEPT; i++)
        if (i != FILL_RANDOM)
            discard_set(study, i);
    crash_set_context("in the reference or the fixture, not in the kernel");
    DataSet *set = study_make_inputs(study, fill);
    answers_compute(&study->instance, set, fill < FILL_HIGHEST ? MAIN_SECONDS : STRESS_SECONDS,
                    study->seed + fill);
    crash_set_context(NULL);
    return study->sets[fill] = set;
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
    WIRE(request, current.seed);
    current.seed =
        hash_bytes(current.seed, values, (size_t)operator_param_count(op) * sizeof *values);
    for (int index; (index = wire_get_int(request)) >= 0 && index < ASSAY_MAX_TENSORS;)
        wire_tensor(request, &current.given[index]);
    return NULL;
}

static bool is_exported(const Study *study, Fill fill, bool for_timing) {
    if (for_timing)
        return fill == FILL_RANDOM;
    return fill != FILL_LATER && fill_applies(&study->instance, fill);
}

char *handle_export(Wire *request, Wire *reply) {
    const int for_timing = wire_get_int(request);
    wire_put_int(reply, for_timing);
    Study *study = study_current();
    for (Fill fill = 0; fill < FILL_COUNT; fill++)
        if (is_exported(study, fill, for_timing))
            wire_data_set(reply, &study->instance, (DataSet *)study_data(study, fill));
    return NULL;
}

char *handle_import(Wire *request, Wire *reply) {
    (void)reply;
    const int for_timing = wire_get_int(request);
    Study *study = study_current();
    for (Fill fill = 0; fill < FILL_COUNT; fill++) {
        if (!is_exported(study, fill, for_timing))
            continue;
        discard_set(study, fill);
        study->sets[fill] = allocate(1, sizeof(DataSet));
        wire_data_set(request, &study->instance, study->sets[fill]);
    }
    return NULL;
}
