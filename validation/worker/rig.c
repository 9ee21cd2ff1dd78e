#include "validation/worker/rig.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/late_writes.h"
#include "validation/worker/list_compare.h"
#include "validation/worker/marks.h"
#include "worker/crash.h"
#include "worker/kernel_threads.h"
#include "worker/problem.h"
#include "worker/serve.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// It differs from every poison, so that copying padding to padding shows.
enum { OUTPUT_CANARY = 0xA5 };

enum { SPOILED = 8 };

int poison_byte(Poison poison, AssayType type) {
    // Repeated, the first row makes NaN, a huge number and a small one, in both F16 and F32.
    static const int BYTES[2][4] = {{0xFF, 0x7B, 0x3C, 0}, {0xCD, 0x32, 0x3C, 0}};
    return BYTES[!assay_types[type].is_float][poison];
}

// The input whose memory an output may share, or -1.
static int in_place_input(const Kernel *kernel, const Instance *instance, int output) {
    const char *name = instance->op->tensors[output].in_place;
    const int input = name ? operator_find_tensor(instance->op, name) : -1;
    if (input < 0 || kernel->row.init || kernel->row.on_host || kernel->row.overwrite > 0)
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
    const bool is_output = instance_has(rig->instance, index, ASSAY_OUTPUT);
    const Needs needs = {.device = find_word(row->on_host, name) >= 0 ? NULL : rig->device,
                         .fixed = rig->kernel->fixed[index],
                         .align = row->align,
                         .overread = row->overread,
                         .overwrite = is_output ? row->overwrite : 0};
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

// Gives what the kernel's `init` says that the output starts as, and returns whether it names it.
static bool find_init(const Rig *rig, int output, char start[WORD_SIZE]) {
    char entry[WORD_SIZE];
    for (const char *rest = rig->kernel->row.init; next_word(&rest, entry);) {
        char *source = entry;
        if (operator_find_tensor(rig->instance->op, strsep(&source, "=")) == output && source) {
            snprintf(start, WORD_SIZE, "%s", source);
            return true;
        }
    }
    return false;
}

static bool initialise_output(const Rig *rig, const DataSet *set, int output) {
    const AssayOperator *op = rig->instance->op;
    char start[WORD_SIZE];
    if (!find_init(rig, output, start))
        return false;
    const AssayTensor *tensor = &rig->tensors[output];
    const int input = operator_find_tensor(op, start);
    if (input < 0)
        tensor_fill(tensor, strtod(start, NULL));
    else if (shape_equal(set->tensors[input].shape, tensor->shape))
        tensor_copy(tensor, &set->tensors[input]);
    else
        problem_report(STATUS_BAD_INPUT, "init: %s and %s differ in shape",
                       op->tensors[output].name, start);
    return true;
}

bool rig_consumes_tensor(const Rig *rig, int index) {
    char start[WORD_SIZE];
    return rig->placements[index].buffer &&
           (rig->partner[index] >= 0 || find_init(rig, index, start));
}

bool rig_consumes_data(const Rig *rig) {
    for (int i = 0; i < rig->instance->tensor_count; i++)
        if (rig_consumes_tensor(rig, i))
            return true;
    return false;
}

void rig_restore_data(const Rig *rig, const DataSet *set) {
    for (int i = 0; i < rig->instance->tensor_count; i++) {
        if (!rig_consumes_tensor(rig, i))
            continue;
        if (!initialise_output(rig, set, i))
            tensor_copy(&rig->tensors[i], &set->tensors[i]);
        placement_upload(&rig->placements[i]);
    }
}

static double far_from(AssayType type, double right) {
    const AssayTypeInfo *info = &assay_types[type];
    if (!info->is_float)
        return right > (info->lowest + info->highest) / 2 ? info->lowest : info->highest;
    return isfinite(right) ? copysign(fmin(4 * (fabs(right) + 1), info->highest), -right) : 1;
}

void rig_spoil_outputs(const Rig *rig, const DataSet *set, uint64_t seed) {
    AssayRandom random = {seed};
    for (int i = 0; i < rig->instance->tensor_count; i++) {
        // A list is spoiled through its counter.
        if (!instance_has(rig->instance, i, ASSAY_OUTPUT) || instance_has_list(rig->instance, i))
            continue;
        const AssayTensor *right = &set->tensors[i];
        for (size_t spoiled = 0; spoiled < SPOILED && 2 * spoiled < assay_elements(right->shape);
             spoiled++) {
            const AssayPoint at = inner_point(right, &random);
            double element;
            assay_store(right->type, &element, 0, far_from(right->type, assay_get(right, at)));
            placement_set(&rig->placements[i], at, &element);
        }
    }
}

void rig_download_outputs(const Rig *rig) {
    for (int i = 0; i < rig->instance->tensor_count; i++)
        if (instance_has(rig->instance, i, ASSAY_OUTPUT))
            placement_download(&rig->placements[rig->partner[i] >= 0 ? rig->partner[i] : i]);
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
    rig->machine_poison = poisons.machine;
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

void rig_check_inputs(const Rig *rig, const DataSet *set) {
    for (int i = 0; i < rig->instance->tensor_count; i++) {
        if (!instance_has(rig->instance, i, ASSAY_INPUT) || rig->partner[i] >= 0)
            continue;
        placement_download(&rig->placements[i]);
        check_unchanged(&rig->tensors[i], &set->tensors[i], rig->instance->op->tensors[i].name);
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

static void call_once(Rig *rig) {
    const Rubbish rubbish = {poison_byte(rig->machine_poison, ASSAY_F32),
                             rig->setting.soils_upper_halves, rig->setting.soils_wide_vectors};
    if (rig->setting.interrupts)
        kernel_threads_interrupt(true);
    const int64_t start = clock_ns();
    call_run_checked(rig->call, rubbish);
    rig->phases.first_call = clock_ns() - start;
}

Outcome rig_run(Rig *rig, const DataSet *set) {
    Outcome outcome = {.tensor = -1};
    if (problem_pending()) {
        outcome.status = problem_take(&outcome.message);
        return outcome;
    }
    serve_pulse();
    kernel_code_begin();
    call_once(rig);
    const Glance glance = glance_at_outputs(rig);
    kernel_threads_interrupt(false);
    if (!rig->device)
        kernel_code_end();
    serve_pulse();
    outcome.trespass = buffers_take_trespass();
    const Trespass *trespass = &outcome.trespass;
    if (!problem_pending())
        check_memory(rig, set);
    if (trespass->buffer)
        problem_report(STATUS_FAILED, "%s %s of %s", trespass->wrote ? "writes" : "reads",
                       trespass->past_end ? "past the end" : "before the start",
                       trespass->buffer->name);
    outcome.is_late = !problem_pending() && report_change_since(rig, &glance);
    outcome.status = problem_take(&outcome.message);
    return outcome;
}

// Four chains that do not wait for one another keep up with the cache, which hash_bytes() does not.
static uint64_t hash_bulk(uint64_t seed, const char *bytes, size_t size) {
    uint64_t lanes[4] = {seed, seed, seed, seed};
    for (; size >= sizeof lanes; bytes += sizeof lanes, size -= sizeof lanes) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            uint64_t word;
            memcpy(&word, bytes + i * sizeof word, sizeof word);
            const uint64_t mixed = (lanes[i] ^ word) * 0x9E3779B97F4A7C15U;
            lanes[i] = mixed << 29 | mixed >> 35;
        }
    }
    return hash_bytes(hash_bytes(0, lanes, sizeof lanes), bytes, size);
}

static uint64_t hash_tensor(uint64_t hash, const AssayTensor *tensor) {
    if (assay_is_dense(tensor))
        return hash_bulk(hash, tensor->data, assay_bytes(tensor));
    for (int row = 0; row < assay_rows(tensor->shape); row++)
        hash = hash_bulk(hash, assay_row(tensor, row), assay_row_bytes(tensor));
    return hash;
}

uint64_t rig_hash_outputs(const Rig *rig) {
    uint64_t hash = 0;
    for (int i = 0; i < rig->instance->tensor_count; i++) {
        const AssayTensor *output = &rig->tensors[i];
        if (instance_has_list(rig->instance, i))
            hash += list_hash(output, &rig->tensors[instance_counter(rig->instance, i)]);
        else if (instance_has(rig->instance, i, ASSAY_OUTPUT))
            hash = hash_tensor(hash, output);
    }
    return hash;
}

Tolerance kernel_tolerance(const Kernel *kernel, const Call *call) {
    const Binding *binding = kernel->binding;
    return (Tolerance){.abs = binding ? binding->tolerance_abs : kernel->row.tolerance,
                       .rel = binding ? binding->tolerance_rel : 0,
                       .model = call ? call->error_model : 0};
}

Tolerance rig_tolerance(const Rig *rig) {
    return kernel_tolerance(rig->kernel, rig->call);
}

Outcome rig_compare(const Rig *rig, const DataSet *set) {
    Outcome outcome = {.tensor = -1};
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

static Outcome run_and_compare(Rig *rig, const DataSet *set) {
    Outcome outcome = rig_run(rig, set);
    if (outcome.status != STATUS_PASSED)
        return outcome;
    outcome = rig_compare(rig, set);
    outcome.is_late = outcome.status == STATUS_FAILED
                          ? report_if_finished_late(rig, set)
                          : rig->setting.lingers && report_if_touched(rig);
    if (outcome.is_late)
        outcome.status = problem_take(&outcome.message);
    return outcome;
}

Outcome rig_try(Rig *rig, DataSet *set, Poisons poisons) {
    rig_load(rig, set, poisons);
    // Only now is the kernel's error model known, and that it will run at all.
    if (!problem_pending())
        answers_compute(rig->instance, set, rig_tolerance(rig).model);
    Outcome outcome = run_and_compare(rig, set);
    if (outcome.status != STATUS_PASSED || !rig->setting.repeats)
        return outcome;
    crash_set_context(REPEAT_CONTEXT);
    if (rig_consumes_data(rig))
        rig_restore_data(rig, set);
    else
        rig_spoil_outputs(rig, set, set->seed);
    outcome = run_and_compare(rig, set);
    outcome.on_repeat = true;
    return outcome;
}
