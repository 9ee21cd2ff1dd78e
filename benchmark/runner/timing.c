#include "benchmark/runner/timing.h"

#include "benchmark/runner/instruments.h"
#include "benchmark/runner/limits.h"
#include "core/base.h"
#include "runner/cases/selection.h"
#include "runner/files/json.h"
#include "validation/runner/checker.h"
#include "validation/runner/validate.h"

#include <math.h>
#include <stdlib.h>

static const double NOISY_SPREAD = 0.2, THROTTLED = 0.9;

const char *host_caveat(const Host *host) {
    if (!text_equal(json_text_at(host->facts, "sanitizer"), "none"))
        return "sanitizer build";
    return find_word("0 g 1", json_text_at(host->facts, "optimization")) >= 0 ? "debug build"
                                                                              : NULL;
}

static TimedKernel *enter(TimingGroup *group, const Row *row, const Entry *kernel) {
    TimedKernel *member = &group->members[group->count++];
    *member = (TimedKernel){row, kernel, .is_older = kernel != row->kernel};
    return member;
}

static void enter_older(TimingGroup *group, TimedKernel *newer) {
    const Entry *older = newer->kernel->older;
    const Case *test = group->test;
    if (!older || older->absence || !entry_admits(older, test->op, test->values, &test->plan)) {
        if (settings.baseline_worker || newer->kernel->binding)
            json_object_set_new(newer->row->result, "unpaired", json_string("new"));
        return;
    }
    newer->rival = enter(group, newer->row, older);
    newer->rival->verdict = checker_check(group->links, test, older);
}

static void enter_rows(TimingGroup *group) {
    const Case *test = group->test;
    group->members = allocate(2 * (size_t)test->row_count, sizeof *group->members);
    for (const Row *row = test->rows; row < test->rows + test->row_count; row++) {
        if (row->absence)
            continue;
        if (row->kernel->is_reference) {
            row_set_status(test, row, STATUS_REFERENCE, NULL);
            if (group->method->gate_risk == 0)
                enter(group, row, row->kernel);
        } else if (validate_row(group->links, test, row) == STATUS_PASSED) {
            TimedKernel *member = enter(group, row, row->kernel);
            if (group->method->gate_risk > 0)
                enter_older(group, member);
        }
    }
}

static void choose_baseline(const TimingGroup *group) {
    regex_t wanted;
    compile_regex(&wanted, "baseline",
                  settings.baseline ? settings.baseline : "/" REFERENCE_VARIANT "/");
    TimedKernel *baseline = NULL;
    for (int i = 0; i < group->count && !baseline; i++) {
        char *name = case_name(group->test, group->members[i].kernel);
        if (!group->members[i].is_older && regexec(&wanted, name, 0, NULL, 0) == 0)
            baseline = &group->members[i];
        free(name);
    }
    regfree(&wanted);
    for (TimedKernel *each = group->members; each < group->members + group->count; each++)
        if (each != baseline && !each->is_older && !each->rival)
            each->rival = baseline;
}

static json_t *json_interval(const char *middle_key, Interval interval) {
    return json_pack("{s:f, s:f, s:f}", middle_key, interval.middle, "low", interval.low, "high",
                     interval.high);
}

static void record_core(const TimingGroup *group, json_t *result) {
    const int count = group->state_count;
    double *speeds = allocate((size_t)count, sizeof *speeds);
    for (int i = 0; i < count; i++)
        speeds[i] = group->states[i].measured_mhz;
    const int third = assay_max(count / 3, 1);
    const double early = median_interval(speeds, third, USUAL_RISK).middle;
    const double late = median_interval(speeds + count - third, third, USUAL_RISK).high;
    json_t *core = json_pack("{s:s, s:I}", "governor", group->states[0].governor, "mhz",
                             (json_int_t)median_interval(speeds, count, USUAL_RISK).middle);
    if (group->core != ANY_CORE && settings.threads == 1)
        json_object_set_new(core, "core", json_integer(group->core));
    json_object_set_new(result, "cpu", core);
    if (late < THROTTLED * early ||
        group->states[count - 1].throttle_count > group->states[0].throttle_count)
        json_add_lines(result, "flags", "throttled: the core slowed down during the measurement");
    free(speeds);
}

static void record_samples(const TimedKernel *member, json_t *result) {
    json_t *samples = json_array();
    double *times = allocate((size_t)member->count, sizeof *times);
    for (int i = 0; i < member->count; i++)
        json_array_append_new(samples, json_real(times[i] = member->observations[i].time));
    json_object_update_new(
        result, json_pack("{s:o, s:o, s:I, s:f, s:s}", "time_ns",
                          json_interval("median", timed_kernel_time(member)), "samples_ns", samples,
                          "batch", (json_int_t)member->batch, "sampling_seconds", member->spent,
                          "timer", member->by_device_timer ? "device" : "host"));
    if (member->count < LEAST_SAMPLES)
        json_add_lines(result, "flags",
                       "few samples: too few for a 95% interval, so it spans them all");
    else if (relative_spread(times, member->count) > NOISY_SPREAD)
        json_add_lines(result, "flags",
                       "noisy: the middle half of its samples spans more than 20%");
    free(times);
}

static void record_conditions(const TimingGroup *group, const TimedKernel *member, json_t *result) {
    const Entry *kernel = member->kernel;
    json_add_lines(result, "flags", host_caveat(&hosts.all[kernel->host]));
    if (member->armed.on_device &&
        text_equal(json_text_at(catalogue_device(kernel), "kind"), "software"))
        json_add_lines(result, "flags", "software GPU");
    if (member->armed.on_device && !member->by_device_timer && !member->armed.has_host_steps)
        json_add_lines(result, "flags",
                       "host clock: the device's timer is absent, or disagrees with the host's");
    if (member->armed.consumes_data)
        json_add_lines(result, "infos",
                       "it works in place, so its data is restored before each call, untimed");
    if (group->method->cold)
        json_object_set_new(result, "cache", json_string("cold"));
    if (group->state_count > 0 && !member->armed.on_device)
        record_core(group, result);
    json_t *phases = json_object_get(result, "phases_ns");
    if (phases && member->armed.on_device)
        json_object_update_new(phases,
                               json_pack("{s:I, s:I}", "upload", (json_int_t)member->phases.upload,
                                         "download", (json_int_t)member->phases.download));
}

static void record_rivalry(const TimingGroup *group, const TimedKernel *member, json_t *result) {
    const TimedKernel *rival = member->rival;
    Interval speedup;
    if (rival->verdict.status != STATUS_PASSED && rival->is_older)
        json_object_set_new(result, "unpaired", json_string("the baseline did not pass"));
    if (rival->verdict.status != STATUS_PASSED)
        return;
    char *name = case_name(group->test, rival->kernel);
    if (rival->is_older && settings.baseline_worker)
        text_append(&name, " ", "in the baseline worker");
    if (member->armed.instructions > 0 && rival->armed.instructions > 0)
        json_object_set_new(result, "baseline",
                            json_pack("{s:o, s:I}", "name", json_text(name), "instructions",
                                      (json_int_t)rival->armed.instructions));
    if (timed_kernel_speedup(member, USUAL_RISK, &speedup)) {
        json_object_set_new(result, "speedup", json_interval("ratio", speedup));
        json_object_set_new(json_object_get(result, "speedup"), "over", json_text(name));
    }
    if (rival->is_older && timed_kernel_speedup(member, group->method->gate_risk, &speedup))
        json_object_set_new(result, "slowdown",
                            json_interval("ratio", (Interval){1 / speedup.middle, 1 / speedup.high,
                                                              1 / speedup.low}));
    if (!rival->is_older)
        json_object_del(result, "baseline");
    free(name);
}

static void record(const TimingGroup *group, TimedKernel *member) {
    const Row *row = member->row;
    json_t *result = row->result;
    if (member->count == 0 || member->verdict.status != STATUS_PASSED)
        json_object_del(result, "phases_ns");
    if (member->verdict.status != STATUS_PASSED) {
        json_object_del(result, "error_bound_used");
        checker_record(group->test, row, &member->verdict);
        return;
    }
    if (member->armed.instructions >= 0)
        json_object_set_new(result, "instructions", json_integer(member->armed.instructions));
    else if (member->armed.is_emulated)
        json_add_lines(result, "infos", "emulated, so not timed");
    else if (!member->is_timed)
        json_add_lines(result, "infos", "too slow to be timed");
    if (member->measurements)
        instruments_finish(member, result);
    if (member->rival)
        record_rivalry(group, member, result);
    if (member->count == 0)
        return;
    record_samples(member, result);
    record_conditions(group, member, result);
    if (group->method->gate_risk == 0 && !host_caveat(&hosts.all[member->kernel->host]) &&
        !member->kernel->is_reference && !member->armed.has_host_steps)
        limits_apply(group->links, group->test, row, group->method->cold);
}

static void finish(TimingGroup *group) {
    // Recording a failure frees its verdict, which those compared with it still need to see.
    for (int failed = 0; failed < 2; failed++)
        for (TimedKernel *each = group->members; each < group->members + group->count; each++)
            if (!each->is_older && (each->verdict.status != STATUS_PASSED) == failed)
                record(group, each);
    timing_group_free(group);
}

void time_case(Link *links, Case *test, const Method *method) {
    TimingGroup group = {links, test, method};
    enter_rows(&group);
    choose_baseline(&group);
    timing_group_run(&group);
    finish(&group);
}

void profile_case(Link *links, Case *test, const Method *method, double seconds) {
    TimingGroup group = {links, test, method};
    enter_rows(&group);
    if (group.count == 1)
        timing_group_loop(&group, seconds);
    finish(&group);
}
