#include "validation/worker/test_case.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/fixed_inputs.h"
#include "validation/worker/marks.h"
#include "validation/worker/own_operator.h"
#include "validation/worker/trials.h"
#include "worker/crash.h"
#include "worker/footprint.h"
#include "worker/long_work.h"
#include "worker/notices.h"
#include "worker/registry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// With --sample, a reference that would take longer is computed for a sample.
static const double MAIN_SECONDS = 2, STRESS_SECONDS = 0.25;

// What a worker's sets may take, unless it must keep more: so many bytes, or on a small machine
// this share of its memory.
static const double MOST_KEPT_BYTES = 1e9, KEPT_SHARE = 1.0 / 16;

static TestCase current;

TestCase *test_case_current(void) {
    if (!current.instance.op)
        die("the runner has selected no case");
    return &current;
}

static bool holds_non_finite(const AssayTensor *tensor, const AssayDomain *domain) {
    for (size_t i = 0; i < assay_elements(tensor->shape); i++) {
        const double value = assay_load(tensor->type, tensor->data, (ptrdiff_t)i);
        if (!isfinite(value) && !(domain->masked && value < 0))
            return true;
    }
    return false;
}

int test_case_retouches(const TestCase *test_case, int index, AssayPoint places[RETOUCHES]) {
    const Instance *instance = &test_case->instance;
    const AssayTensor *tensor = &instance->plan.tensors[index];
    if (!instance_has(instance, index, ASSAY_INPUT) || tensor->constant || tensor->unread ||
        fill_needs_drawing(instance, index) || instance_is_fixed(instance, index))
        return 0;
    AssayRandom random = {hash_bytes(test_case->seed, &index, sizeof index)};
    for (int i = 0; i < RETOUCHES; i++)
        places[i] = inner_point(tensor, &random);
    return RETOUCHES;
}

// Changes a few elements by swapping them, so that even a user's input keeps its range and stays
// valid.
static void retouch(const TestCase *test_case, int index, const AssayTensor *tensor) {
    AssayPoint places[RETOUCHES];
    const int count = test_case_retouches(test_case, index, places);
    for (int i = 0; i + 1 < count; i++) {
        const double moved = assay_get(tensor, places[i]);
        assay_set(tensor, places[i], assay_get(tensor, places[i + 1]));
        assay_set(tensor, places[i + 1], moved);
    }
}

// What `draw` puts in place of small integers is ordinary data, and its sums are not exact. An
// operator from a manifest needs no such care: its bound is measured, and so is its exactness.
static void draw_input(const TestCase *test_case, DataSet *set, const void *args,
                       const AssayTensor *tensor, Fill fill) {
    const AssayOperator *op = test_case->instance.op;
    op->draw(args, tensor, &(AssayRandom){hash_bytes(test_case->seed, &fill, sizeof fill)});
    if (set->kind == ASSAY_DATA_INTEGERS && !own_operator_of(op) && !keeps_sums_exact(tensor))
        set->kind = ASSAY_DATA_INDEPENDENT;
}

static void make_input(const TestCase *test_case, DataSet *set, const void *args, int index,
                       Fill asked) {
    const AssayOperator *op = test_case->instance.op;
    const AssayTensor *tensor = args_tensor(op, args, index);
    const Fill fill = fill_for_input(&test_case->instance, index, asked);
    if (tensor->unread) {
        tensor_fill_bytes(tensor, 0xFF);
    } else if (instance_is_fixed(&test_case->instance, index)) {
        tensor_copy(tensor, &test_case->given[index]);
        set->kind = fixed_input_data_kind(tensor, set->kind);
    } else if (fill == FILL_RANDOM && test_case->given[index].data) {
        tensor_copy(tensor, &test_case->given[index]);
        set->kind = ASSAY_DATA_ARBITRARY;
        set->has_non_finite |= holds_non_finite(tensor, &op->tensors[index].domain);
    } else {
        fill_input(&test_case->instance, index, tensor, fill, test_case->seed);
        if (op->draw && fill_is_ordinary(fill))
            draw_input(test_case, set, args, tensor, fill);
    }
    notice_alive();
}

DataSet *test_case_make_inputs(const TestCase *test_case, Fill fill) {
    const Instance *instance = &test_case->instance;
    DataSet *set = data_set_create(instance, fill_data_kind(fill));
    if (test_case->may_sample)
        set->sample_after = fill < FILL_HIGHEST ? MAIN_SECONDS : STRESS_SECONDS;
    set->seed = test_case->seed + fill;
    void *args = instance_args(instance, set->tensors);
    for (int i = 0; i < instance->tensor_count; i++)
        if (instance_has(instance, i, ASSAY_INPUT))
            make_input(test_case, set, args, i, fill);
    AssayRandom random = {test_case->seed};
    const AssayStress *stress = fill_stress(instance->op, fill);
    for (int i = 0; i < instance->tensor_count; i++) {
        if (!instance_has(instance, i, ASSAY_INPUT) || set->tensors[i].unread ||
            instance_is_fixed(instance, i))
            continue;
        const AssayTensor *input = args_tensor(instance->op, args, i);
        if (fill == FILL_TIES)
            instance->op->ties(args, input, &random);
        else if (stress)
            stress->rewrite(args, input, &(AssayRandom){set->seed});
    }
    for (int i = 0; i < instance->tensor_count && fill == FILL_RETOUCHED; i++)
        retouch(test_case, i, &set->tensors[i]);
    free(args);
    return set;
}

static void discard_set(TestCase *test_case, int fill) {
    data_set_free(test_case->sets[fill]);
    test_case->sets[fill] = NULL;
}

void test_case_begin_part(TestCase *test_case, int part) {
    for (Fill fill = 0; fill < FILL_COUNT; fill++)
        if (fill != FILL_RANDOM && !part_has(part, fill))
            discard_set(test_case, fill);
}

// Every kernel asks for the sets in the same order, so keeping the first ones saves the most.
static void make_room_for_set(TestCase *test_case, Fill in_use) {
    static double most;
    if (most == 0)
        most = fmin(MOST_KEPT_BYTES,
                    KEPT_SHARE * (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
    double kept = 0;
    for (Fill fill = 0; fill < FILL_COUNT; fill++) {
        kept += (double)data_set_bytes(test_case->sets[fill]);
        if (kept > most && fill > FILL_RETOUCHED && fill != in_use)
            discard_set(test_case, fill);
    }
}

DataSet *test_case_inputs(TestCase *test_case, Fill fill) {
    static Fill last_returned;
    if (!test_case->sets[fill]) {
        make_room_for_set(test_case, last_returned);
        const char *context = crash_set_context("in the fixture, not in the kernel");
        test_case->sets[fill] = test_case_make_inputs(test_case, fill);
        crash_set_context(context);
    }
    if (fill > FILL_RETOUCHED)
        last_returned = fill;
    return test_case->sets[fill];
}

DataSet *test_case_data(TestCase *test_case, Fill fill) {
    DataSet *set = test_case_inputs(test_case, fill);
    answers_compute(&test_case->instance, set, 0);
    return set;
}

static char *check_given_inputs(const TestCase *test_case) {
    const Instance *instance = &test_case->instance;
    const AssayOperator *op = instance->op;
    if (!op->check_input)
        return NULL;
    void *args = instance_args(instance, instance->plan.tensors);
    char *refusal = NULL;
    for (int i = 0; i < instance->tensor_count && !refusal; i++) {
        AssayTensor *input = args_tensor(op, args, i);
        input->data = test_case->given[i].data;
        char *reason = input->data ? op->check_input(args, input) : NULL;
        if (reason)
            refusal = text_format("the input %s is not valid: %s", op->tensors[i].name, reason);
        free(reason);
    }
    free(args);
    return refusal;
}

static void discard_data(TestCase *test_case) {
    for (int i = 0; i < FILL_COUNT; i++)
        discard_set(test_case, i);
    for (int i = 0; i < ASSAY_MAX_TENSORS; i++) {
        free(test_case->given[i].data);
        test_case->given[i].data = NULL;
    }
}

char *handle_release(Wire *request, Wire *reply) {
    (void)request;
    discard_data(&current);
    current.instance.op = NULL;
    WIRE(reply, (int64_t){footprint_shrink()});
    return NULL;
}

char *handle_select(Wire *request, Wire *reply) {
    (void)reply;
    discard_data(&current);
    const AssayOperator *op = registry_operator(wire_get_text(request));
    if (!op)
        return text_copy("it does not hold that operator");
    Value values[ASSAY_MAX_PARAMS];
    wire_values(request, op, values);
    if (!instance_define(&current.instance, op, values))
        return text_copy(current.instance.plan.refusal);
    long_work_begin_case(op->name);
    WIRE(request, current.seed);
    current.may_sample = wire_get_int(request);
    current.seed =
        hash_bytes(current.seed, values, (size_t)operator_param_count(op) * sizeof *values);
    for (int index; (index = wire_get_int(request)) >= 0 && index < ASSAY_MAX_TENSORS;)
        wire_tensor(request, &current.given[index]);
    char *refusal = fixed_inputs_read(request, &current);
    return refusal ? refusal : check_given_inputs(&current);
}

static bool is_needed(const TestCase *test_case, Fill fill, Export export) {
    if (export.for_timing && (fill == FILL_RANDOM || fill == FILL_RETOUCHED))
        return true;
    return part_has(export.part, fill) && fill_applies(&test_case->instance, fill) &&
           trials_use(fill, export.depth);
}

char *handle_export(Wire *request, Wire *reply) {
    Export export;
    WIRE(request, export);
    TestCase *test_case = test_case_current();
    Fill fill = export.first_set;
    while (fill < FILL_COUNT && !is_needed(test_case, fill, export))
        fill++;
    wire_put_int(reply, fill < FILL_COUNT ? (int)fill : NO_MORE_SETS);
    if (fill == FILL_COUNT)
        return NULL;
    test_case_begin_part(test_case, export.part);
    DataSet *set = test_case_inputs(test_case, fill);
    for (int model = 0; model < ASSAY_MAX_MODELS; model++)
        if (export.models >> model & 1)
            answers_compute(&test_case->instance, set, model);
    wire_data_set(reply, &test_case->instance, set);
    return NULL;
}

char *handle_import(Wire *request, Wire *reply) {
    (void)reply;
    const int fill = wire_get_int(request);
    wire_expect(request, fill >= 0 && fill < FILL_COUNT);
    TestCase *test_case = test_case_current();
    discard_set(test_case, fill);
    test_case->sets[fill] = allocate(1, sizeof(DataSet));
    wire_data_set(request, &test_case->instance, test_case->sets[fill]);
    return NULL;
}
