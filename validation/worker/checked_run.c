#include "validation/worker/checked_run.h"

#include "core/base.h"
#include "validation/worker/late_writes.h"
#include "worker/crash.h"
#include "worker/kernel_threads.h"
#include "worker/notices.h"
#include "worker/problem.h"

#include <stdlib.h>

static void check_memory(Testbed *testbed, const DataSet *set) {
    call_check_allocations(testbed->call);
    for (int i = 0; i < testbed->instance->tensor_count && !problem_pending(); i++) {
        const Placement *placement = &testbed->placements[i];
        const char *name = testbed->instance->op->tensors[i].name;
        if (!placement->buffer)
            continue;
        const int64_t start = clock_ns();
        placement_download(placement);
        if (instance_has(testbed->instance, i, ASSAY_OUTPUT))
            testbed->phases.download += clock_ns() - start;
        char *damage = placement_damage(placement, name);
        if (damage)
            problem_report(STATUS_FAILED, "%s", damage);
        free(damage);
        if (instance_has(testbed->instance, i, ASSAY_INPUT) && testbed->partner[i] < 0)
            check_unchanged(&placement->tensor, &set->tensors[i], name);
    }
}

static void call_once(Testbed *testbed) {
    const Rubbish rubbish = {poison_byte(testbed->machine_poison, ASSAY_F32),
                             testbed->setting.soils_upper_halves,
                             testbed->setting.soils_wide_vectors};
    if (testbed->setting.interrupts)
        kernel_threads_interrupt(true);
    const int64_t start = clock_ns();
    call_run_checked(testbed->call, rubbish);
    testbed->phases.first_call = clock_ns() - start;
}

Outcome testbed_run(Testbed *testbed, const DataSet *set) {
    Outcome outcome = {.tensor = -1};
    if (problem_pending()) {
        outcome.status = problem_take(&outcome.message);
        return outcome;
    }
    notice_alive();
    kernel_code_begin();
    call_once(testbed);
    const Glance glance = glance_at_outputs(testbed);
    kernel_threads_interrupt(false);
    if (!testbed->device)
        kernel_code_end((ThreadOrigin){testbed->kernel, testbed->setting.threads});
    notice_alive();
    outcome.stray_access = buffers_take_stray_access();
    const StrayAccess *stray_access = &outcome.stray_access;
    if (!problem_pending())
        check_memory(testbed, set);
    if (stray_access->buffer)
        problem_report(STATUS_FAILED, "%s %s of %s", stray_access->wrote ? "writes" : "reads",
                       stray_access->past_end ? "past the end" : "before the start",
                       stray_access->buffer->name);
    outcome.is_late = !problem_pending() && report_change_since(testbed, &glance);
    outcome.status = problem_take(&outcome.message);
    return outcome;
}

static Outcome run_and_compare(Testbed *testbed, const DataSet *set) {
    Outcome outcome = testbed_run(testbed, set);
    if (outcome.status != STATUS_PASSED)
        return outcome;
    outcome = testbed_compare(testbed, set);
    outcome.is_late = outcome.status == STATUS_FAILED
                          ? report_if_finished_late(testbed, set)
                          : testbed->setting.lingers && report_if_touched(testbed);
    if (outcome.is_late)
        outcome.status = problem_take(&outcome.message);
    return outcome;
}

Outcome testbed_try(Testbed *testbed, DataSet *set, Poisons poisons) {
    testbed_load(testbed, set, poisons);
    // The answers are computed after `prepare`, which may choose the error model or skip the case.
    if (!problem_pending())
        answers_compute(testbed->instance, set, testbed_tolerance(testbed).model);
    Outcome outcome = run_and_compare(testbed, set);
    if (outcome.status != STATUS_PASSED || !testbed->setting.repeats)
        return outcome;
    crash_set_context(REPEAT_CONTEXT);
    if (testbed_consumes_data(testbed))
        testbed_restore_data(testbed, set);
    else
        testbed_spoil_outputs(testbed, set, set->seed);
    outcome = run_and_compare(testbed, set);
    outcome.on_repeat = true;
    return outcome;
}
