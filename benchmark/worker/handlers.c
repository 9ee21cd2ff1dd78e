#include "benchmark/worker/handlers.h"

#include "benchmark/worker/audit.h"
#include "benchmark/worker/cores.h"
#include "benchmark/worker/roofline.h"
#include "benchmark/worker/sample.h"
#include "core/base.h"
#include "validation/worker/check.h"
#include "validation/worker/sampling.h"
#include "worker/crash.h"
#include "worker/emulation.h"
#include "worker/problem.h"

#include <sched.h>
#include <stdlib.h>

static const double MOST_REFERENCE_SECONDS = 2;

static Slot slots[MAX_SLOTS];

static Slot *slot_at(int index) {
    if (index < 0 || index >= MAX_SLOTS)
        die("the runner named a slot that does not exist");
    return &slots[index];
}

static Slot *armed_slot(int index) {
    if (!slot_at(index)->rig)
        die("the runner named a slot that is empty");
    return &slots[index];
}

static void put_verdict(Wire *reply, Verdict *verdict) {
    wire_verdict(reply, verdict);
    verdict_free(verdict);
}

// What the kernel has done wrong since it was last looked at.
static void put_problem(Wire *reply) {
    const Trespass trespass = buffers_take_trespass();
    if (trespass.buffer)
        problem_report(STATUS_FAILED, "goes outside %s while it is timed", trespass.buffer->name);
    Verdict verdict = {0};
    verdict.status = problem_take(&verdict.errors);
    put_verdict(reply, &verdict);
}

static Armed describe_armed(Study *study, Slot *slot) {
    const Rig *rig = slot->rig;
    const Call *call = rig->call;
    Armed armed = {.instructions = -1,
                   .is_emulated = emulation_active() || (rig->device && rig->device->is_emulated),
                   .on_device = rig->device != NULL,
                   .has_host_steps = call->has_host_steps,
                   .consumes_data = rig_consumes_data(rig),
                   .keeps_memory = rig->kernel->row.release != NULL,
                   .core = sched_getcpu()};
    if (armed.is_emulated && !rig->device)
        armed.instructions = count_slot(study, slot);
    if (!slot->is_checked)
        armed.is_too_slow = reference_seconds(rig->instance, study_inputs(study, FILL_RANDOM)) >
                            MOST_REFERENCE_SECONDS;
    for (int i = 0; i < rig->instance->tensor_count; i++) {
        armed.buffer_count += rig->tensors[i].buffer != NULL;
        armed.buffer_bytes += rig->tensors[i].buffer ? (int64_t)assay_bytes(&rig->tensors[i]) : 0;
    }
    for (const Grant *grant = call->grants; grant < call->grants + call->grant_count; grant++) {
        armed.keeps_memory |= !grant->is_scratch && !rig->device && !rig->kernel->binding;
        armed.buffer_count += grant->buffer->handle != NULL;
        armed.buffer_bytes += grant->buffer->handle ? (int64_t)grant->size : 0;
    }
    return armed;
}

static char *handle_arm(Wire *request, Wire *reply) {
    Study *study = study_current();
    const Kernel *kernel = registry_read_kernel(request, study->instance.op);
    const int asked_threads = wire_get_int(request);
    // Instructions are counted on one thread, since threads that wait spend some too.
    const Setting setting = {{LAYOUT_DENSE, .shared = true},
                             emulation_active() ? 1 : asked_threads};
    Slot *slot = slot_at(wire_get_int(request));
    rig_free(slot->rig);
    *slot = (Slot){.rig = rig_create(kernel, &study->instance, setting),
                   .is_checked = !text_equal(kernel->row.variant, REFERENCE_VARIANT)};
    Verdict verdict = {0};
    if (slot->is_checked) {
        const Trial trial = {.fill = FILL_RANDOM, .context = "on the buffers for timing"};
        check_trial(study, slot->rig, &trial, setting.threads, POISON_NAN, &verdict);
    } else {
        rig_load(slot->rig, study_inputs(study, FILL_RANDOM), (Poisons){0});
        verdict.status = problem_take(&verdict.errors);
    }
    Armed armed = {0};
    if (verdict.status == STATUS_PASSED) {
        armed = describe_armed(study, slot);
        rig_restore_data(slot->rig, study_inputs(study, FILL_RANDOM));
        verdict.status = problem_take(&verdict.errors);
    }
    free(notes_take()); // the check has given them already
    put_verdict(reply, &verdict);
    WIRE(reply, armed);
    return NULL;
}

static char *handle_sample(Wire *request, Wire *reply) {
    Order order;
    WIRE(request, order);
    Sample sample = {0};
    crash_set_context("while it was timed");
    take_sample(study_current(), armed_slot(order.slot), &order, &sample);
    put_problem(reply);
    wire_sample(reply, &sample);
    return NULL;
}

static char *handle_move(Wire *request, Wire *reply) {
    buffers_trim(); // so that the pages are new ones
    rig_prepare(armed_slot(wire_get_int(request))->rig);
    put_problem(reply);
    return NULL;
}

static char *handle_recheck(Wire *request, Wire *reply) {
    Verdict verdict = {0};
    Rig *rig = armed_slot(wire_get_int(request))->rig;
    const Trial trial = {.fill = FILL_SECOND, .context = "with new data, after timing"};
    check_trial(study_current(), rig, &trial, rig->setting.threads, POISON_LARGE, &verdict);
    free(notes_take());
    put_verdict(reply, &verdict);
    return NULL;
}

static char *handle_disarm(Wire *request, Wire *reply) {
    (void)request;
    (void)reply;
    for (int i = 0; i < MAX_SLOTS; i++) {
        rig_free(slots[i].rig);
        slots[i].rig = NULL;
    }
    audit_reset();
    return NULL;
}

static char *handle_roofline(Wire *request, Wire *reply) {
    const char *absence;
    Device *device = device_get(wire_get_text(request), &absence);
    const int threads = wire_get_int(request);
    Roofline roofline = device ? roofline_of_device(device) : roofline_of_cpu(threads);
    buffers_trim();
    put_problem(reply);
    WIRE(reply, roofline);
    return NULL;
}

const Handler BENCHMARK_HANDLERS[] = {
    {REQUEST_ARM, handle_arm},
    {REQUEST_SAMPLE, handle_sample},
    {REQUEST_MOVE, handle_move},
    {REQUEST_RECHECK, handle_recheck},
    {REQUEST_DISARM, handle_disarm},
    {REQUEST_PIN, handle_pin},
    {REQUEST_CORE, handle_core},
    {REQUEST_ROOFLINE, handle_roofline},
    {0},
};
