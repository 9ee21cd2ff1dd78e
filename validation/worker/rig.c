#include "validation/worker/rig.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/list_compare.h"
#include "worker/problem.h"
#include "worker/serve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// It differs from every poison, so that copying padding to padding shows.
enum { OUTPUT_CANARY = 0xA5 };

int poison_byte(Poison poison, AssayType type) {
    // Repeated, the first row makes NaN, a huge number and a small one, in both F16 and F32.
    static const int BYTES[2][4] = {{0xFF, 0x7B, 0x3C, 0}, {0xCD, 0x32, 0x3C, 0}};
    return BYTES[!assay_types[type].is_float][poison];
}

// The input whose memory an output may share, or -1.
static int in_place_input(const Kernel *kernel, const Instance *instance, int output) {
    const char *name = instance->op->tensors[output].in_place;
    const int input = name ? operator_find_tensor(instance->op, name) : -1;
    if (input < 0 || kernel->row.init || kernel->row.on_host)
        return -1;
    const AssayTensor *tensors = instance->plan.tensors;
    const bool alike = tensors[input].type == tensors[output].type &&
                       shape_equal(tensors[input].shape, tensors[output].shape) &&
                       kernel->fixed[input] == kernel->fixed[output];
    return alike && tensor_present(&tensors[input]) ? input : -1;
}

bool rig_can_run_in_place(const Kernel *kernel, const Instance *instance) {
    for (int i = 0; i < instance->tensor_count; i++)
        if (in_place_input(kernel, instance, i) >= 0)
            return true;
    return false;
}

static void place_tensor(Rig *rig, int index) {
    const AssayKernel *row = &rig->kernel->row;
    const char *name = rig->instance->op->tensors[index].name;
    const Needs needs = {find_word(row->on_host, name) >= 0 ? NULL : rig->device,
                         rig->kernel->fixed[index], row->align, row->overread};
    if (placement_create(&rig->placements[index], &rig->tensors[index], index, name, needs,
                         rig->setting.layout))
        rig->tensors[index] = rig->placements[index].tensor;
}

Rig *rig_create(const Kernel *kernel, const Instance *instance, Setting setting) {
    Rig *rig = allocate(1, sizeof *rig);
    const char *absence;
    rig->kernel = kernel;
    rig->instance = instance;
    rig->setting = setting;
    rig->device = device_get(kernel->row.backend, &absence);
    if (absence)
        problem_report(STATUS_SKIPPED, "%s", absence);
    for (int i = 0; i < instance->tensor_count; i++) {
        rig->tensors[i] = instance->plan.tensors[i];
        const bool in_place = setting.in_place || rig->tensors[i].in_place;
        rig->partner[i] = in_place ? in_place_input(kernel, instance, i) : -1;
        if (tensor_present(&rig->tensors[i]) && rig->partner[i] < 0 && !problem_pending())
            place_tensor(rig, i);
    }
    for (int i = 0; i < instance->tensor_count; i++) {
        const int input = instance_has(instance, i, ASSAY_OUTPUT) ? rig->partner[i] : -1;
        if (input >= 0) {
            const size_t form = offsetof(AssayTensor, data);
            memcpy(&rig->tensors[i].data, &rig->tensors[input].data, sizeof(AssayTensor) - form);
            rig->partner[input] = i;
        }
    }
    return rig;
}

void rig_free(Rig *rig) {
    if (!rig)
        return;
    call_free(rig->call);
    for (int i = 0; i < rig->instance->tensor_count; i++)
        buffer_release(rig->placements[i].buffer);
    free(rig);
}

// Returns whether the kernel's `init` names the output.
static bool initialise_output(const Rig *rig, const DataSet *set, int output) {
    const AssayOperator *op = rig->instance->op;
    char entry[WORD_SIZE];
    for (const char *rest = rig->kernel->row.init; next_word(&rest, entry);) {
        char *source = entry;
        if (operator_find_tensor(op, strsep(&source, "=")) != output || !source)
            continue;
        const AssayTensor *tensor = &rig->tensors[output];
        const int input = operator_find_tensor(op, source);
        if (input < 0)
            tensor_fill(tensor, strtod(source, NULL));
        else if (shape_equal(set->tensors[input].shape, tensor->shape))
            tensor_copy(tensor, &set->tensors[input]);
        else
            problem_report(STATUS_BAD_INPUT, "init: %s and %s differ in shape", entry, source);
        return true;
    }
    return false;
}

void rig_restore_outputs(const Rig *rig, const DataSet *set) {
    for (int i = 0; i < rig->instance->tensor_count; i++)
        if (rig->placements[i].buffer && initialise_output(rig, set, i))
            placement_upload(&rig->placements[i]);
}

void rig_prepare(Rig *rig) {
    // The old call still holds its memory, so the new one's lies elsewhere.
    Call *old = rig->call;
    const int64_t built_before = rig->device ? rig->device->build_ns : 0;
    const int64_t start = clock_ns();
    rig->call =
        call_prepare(rig->kernel, rig->device, rig->instance, rig->tensors, rig->setting.threads,
                     rig->setting.layout.shared ? SCRATCH_FOR_LIKE : SCRATCH_PRIVATE);
    rig->phases.build = rig->device ? rig->device->build_ns - built_before : 0;
    rig->phases.prepare = clock_ns() - start - rig->phases.build;
    call_free(old);
}

void rig_load(Rig *rig, const DataSet *set, Poisons poisons) {
    rig->phases.upload = rig->phases.download = 0;
    for (int i = 0; i < rig->instance->tensor_count && !problem_pending(); i++) {
        Placement *placement = &rig->placements[i];
        const AssayTensor *tensor = &placement->tensor;
        if (!placement->buffer)
            continue;
        if (instance_has(rig->instance, i, ASSAY_INPUT)) {
            placement_paint(placement, poison_byte(poisons.padding, tensor->type));
            tensor_copy(tensor, &set->tensors[i]);
        } else {
            placement_paint(placement, OUTPUT_CANARY);
            if (!initialise_output(rig, set, i))
                tensor_fill_bytes(tensor, poison_byte(poisons.output, tensor->type));
        }
        const int64_t start = clock_ns();
        placement_upload(placement);
        if (instance_has(rig->instance, i, ASSAY_INPUT) && !tensor->unread)
            rig->phases.upload += clock_ns() - start;
    }
    if (!rig->call && !problem_pending())
        rig_prepare(rig);
    if (!problem_pending())
        call_poison_scratch(rig->call, poison_byte(poisons.scratch, ASSAY_F32));
}

static void check_unchanged(const AssayTensor *actual, const AssayTensor *original,
                            const char *name) {
    const size_t size = (size_t)assay_types[actual->type].size;
    if (assay_is_dense(actual) && memcmp(actual->data, original->data, assay_bytes(actual)) == 0)
        return;
    for (int row = 0; row < assay_rows(actual->shape); row++) {
        if (memcmp(assay_row(actual, row), assay_row(original, row), assay_row_bytes(actual)) == 0)
            continue;
        AssayPoint at = assay_row_start(actual->shape, row);
        while (memcmp(assay_address(actual, at), assay_address(original, at), size) == 0)
            at.x++;
        problem_report(STATUS_FAILED,
                       "modifies its input %s, first at x=%d in row %d: %.9g became %.9g", name,
                       at.x, row, assay_get(original, at), assay_get(actual, at));
        return;
    }
}

static void check_memory(Rig *rig, const DataSet *set) {
    call_check_grants(rig->call);
    for (int i = 0; i < rig->instance->tensor_count && !problem_pending(); i++) {
        const Placement *placement = &rig->placements[i];
        const char *name = rig->instance->op->tensors[i].name;
        if (!placement->buffer)
            continue;
        const int64_t start = clock_ns();
        placement_download(placement);
        if (instance_has(rig->instance, i, ASSAY_OUTPUT))
            rig->phases.download += clock_ns() - start;
        char *damage = placement_damage(placement, name);
        if (damage)
            problem_report(STATUS_FAILED, "%s", damage);
        free(damage);
        if (instance_has(rig->instance, i, ASSAY_INPUT) && rig->partner[i] < 0)
            check_unchanged(&placement->tensor, &set->tensors[i], name);
    }
}

Outcome rig_run(Rig *rig, const DataSet *set) {
    serve_pulse();
    const int64_t start = clock_ns();
    if (!problem_pending())
        call_run_checked(rig->call);
    rig->phases.first_call = clock_ns() - start;
    serve_pulse();
    Outcome outcome = {.tensor = -1, .trespass = buffers_take_trespass()};
    const Trespass *trespass = &outcome.trespass;
    if (!problem_pending())
        check_memory(rig, set);
    if (trespass->buffer)
        problem_report(STATUS_FAILED, "%s %s of %s", trespass->wrote ? "writes" : "reads",
                       trespass->past_end ? "past the end" : "before the start",
                       trespass->buffer->name);
    outcome.status = problem_take(&outcome.message);
    return outcome;
}

uint64_t rig_hash_outputs(const Rig *rig) {
    uint64_t hash = 0;
    for (int i = 0; i < rig->instance->tensor_count; i++) {
        const AssayTensor *output = &rig->tensors[i];
        if (instance_has_list(rig->instance, i))
            hash += list_hash(output, &rig->tensors[instance_counter(rig->instance, i)]);
        const int rows =
            instance_has_plain_output(rig->instance, i) ? assay_rows(output->shape) : 0;
        for (int row = 0; row < rows; row++)
            hash = hash_bytes(hash, assay_row(output, row), assay_row_bytes(output));
    }
    return hash;
}

Tolerance kernel_tolerance(const Kernel *kernel, const Call *call) {
    const Binding *binding = kernel->binding;
    if (binding)
        return (Tolerance){binding->tolerance_abs, binding->tolerance_rel};
    return (Tolerance){kernel->row.tolerance, .model = call ? call->error_model : 0};
}

Tolerance rig_tolerance(const Rig *rig) {
    return kernel_tolerance(rig->kernel, rig->call);
}

Outcome rig_try(Rig *rig, const DataSet *set, Poisons poisons) {
    rig_load(rig, set, poisons);
    Outcome outcome = rig_run(rig, set);
    const double outliers = rig->kernel->row.outliers;
    for (int i = 0; i < rig->instance->tensor_count && outcome.status == STATUS_PASSED; i++) {
        if (!instance_has(rig->instance, i, ASSAY_OUTPUT))
            continue;
        const Comparison comparison =
            compare_output(set, i, rig->tensors, rig_tolerance(rig), NULL, NULL);
        if (comparison.bound_used > outcome.bound_used)
            outcome.bound_used = comparison.bound_used;
        if ((double)comparison.wrong > ceil(outliers * (double)comparison.checked)) {
            outcome.status = STATUS_FAILED;
            outcome.tensor = i;
        }
    }
    return outcome;
}
