#include "benchmark/runner/timing.h"

#include "benchmark/runner/instruments.h"
#include "benchmark/runner/limits.h"
#include "core/base.h"
#include "runner/json.h"
#include "runner/selection.h"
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

static Contender *enter(Contest *contest, const Row *row, const Entry *kernel) {
    Contender *contender = &contest->contenders[contest->count++];
    *contender = (Contender){row, kernel, .is_older = kernel != row->kernel};
    return contender;
}

static void enter_older(Contest *contest, Contender *newer) {
    const Entry *older = newer->kernel->older;
    const Case *test = contest->test;
    if (!older || older->absence || !entry_admits(older, test->op, test->values, &test->plan)) {
        if (settings.baseline_worker || newer->kernel->binding)
            json_object_set_new(newer->row->result, "unpaired", json_string("new"));
        return;
    }
    newer->rival = enter(contest, newer->row, older);
    newer->rival->verdict = checker_check(contest->links, test, older);
}

static void enter_rows(Contest *contest) {
    const Case *test = contest->test;
    contest->contenders = allocate(2 * (size_t)test->row_count, sizeof *contest->contenders);
    for (const Row *row = test->rows; row < test->rows + test->row_count; row++) {
        if (row->absence)
            continue;
        if (row->kernel->is_reference) {
            row_set_status(test, row, STATUS_REFERENCE, NULL);
            if (contest->method->gate_risk == 0)
                enter(contest, row, row->kernel);
        } else if (validate_row(contest->links, test, row) == STATUS_PASSED) {
            Contender *contender = enter(contest, row, row->kernel);
            if (contest->method->gate_risk > 0)
                enter_older(contest, contender);
        }
    }
}

static void choose_baseline(const Contest *contest) {
    regex_t wanted;
    compile_regex(&wanted, "baseline",
                  settings.baseline ? settings.baseline : "/" REFERENCE_VARIANT "/");
    Contender *baseline = NULL;
    for (int i = 0; i < contest->count && !baseline; i++) {
        char *name = case_name(contest->test, contest->contenders[i].kernel);
        if (!contest->contenders[i].is_older && regexec(&wanted, name, 0, NULL, 0) == 0)
            baseline = &contest->contenders[i];
        free(name);
    }
    regfree(&wanted);
    for (Contender *each = contest->contenders; each < contest->contenders + contest->count; each++)
        if (each != baseline && !each->is_older && !each->rival)
            each->rival = baseline;
}

static json_t *json_interval(const char *middle_key, Interval interval) {
    return json_pack("{s:f, s:f, s:f}", middle_key, interval.middle, "low", interval.low, "high",
                     interval.high);
}

static void record_core(const Contest *contest, json_t *result) {
    const int count = contest->state_count;
    double *speeds = allocate((size_t)count, sizeof *speeds);
    for (int i = 0; i < count; i++)
        speeds[i] = contest->states[i].measured_mhz;
    const int third = assay_max(count / 3, 1);
    const double early = median_interval(speeds, third, USUAL_RISK).middle;
    const double late = median_interval(speeds + count - third, third, USUAL_RISK).high;
    json_t *core = json_pack("{s:s, s:I}", "governor", contest->states[0].governor, "mhz",
                             (json_int_t)median_interval(speeds, count, USUAL_RISK).middle);
    if (contest->core != ANY_CORE && settings.threads == 1)
        json_object_set_new(core, "core", json_integer(contest->core));
    json_object_set_new(result, "cpu", core);
    if (late < THROTTLED * early ||
        contest->states[count - 1].throttle_count > contest->states[0].throttle_count)
        json_add_lines(result, "flags", "throttled: the core slowed down during the measurement");
    free(speeds);
}

static void record_samples(const Contender *contender, json_t *result) {
    json_t *samples = json_array();
    double *times = allocate((size_t)contender->count, sizeof *times);
    for (int i = 0; i < contender->count; i++)
        json_array_append_new(samples, json_real(times[i] = contender->observations[i].time));
    json_object_update_new(result,
                           json_pack("{s:o, s:o, s:I, s:f, s:s}", "time_ns",
                                     json_interval("median", contender_time(contender)),
                                     "samples_ns", samples, "batch", (json_int_t)contender->batch,
                                     "sampling_seconds", contender->spent, "timer",
                                     contender->by_device_timer ? "device" : "host"));
    if (contender->count < LEAST_SAMPLES)
        json_add_lines(result, "flags",
                       "few samples: too few for a 95% interval, so it spans them all");
    else if (relative_spread(times, contender->count) > NOISY_SPREAD)
        json_add_lines(result, "flags",
                       "noisy: the middle half of its samples spans more than 20%");
    free(times);
}

static void record_conditions(const Contest *contest, const Contender *contender, json_t *result) {
    const Entry *kernel = contender->kernel;
    json_add_lines(result, "flags", host_caveat(&hosts.all[kernel->host]));
    if (contender->armed.on_device &&
        text_equal(json_text_at(catalogue_device(kernel), "kind"), "software"))
        json_add_lines(result, "flags", "software GPU");
    if (contender->armed.on_device && !contender->by_device_timer &&
        !contender->armed.has_host_steps)
        json_add_lines(result, "flags",
                       "host clock: the device's timer is absent, or disagrees with the host's");
    if (contender->armed.consumes_data)
        json_add_lines(result, "infos",
                       "it works in place, so its data is restored before each call, untimed");
    if (contest->method->cold)
        json_object_set_new(result, "cache", json_string("cold"));
    if (contest->state_count > 0 && !contender->armed.on_device)
        record_core(contest, result);
    json_t *phases = json_object_get(result, "phases_ns");
    if (phases && contender->armed.on_device)
        json_object_update_new(phases, json_pack("{s:I, s:I}", "upload",
                                                 (json_int_t)contender->phases.upload, "download",
                                                 (json_int_t)contender->phases.download));
}

static void record_rivalry(const Contest *contest, const Contender *contender, json_t *result) {
    const Contender *rival = contender->rival;
    Interval speedup;
    if (rival->verdict.status != STATUS_PASSED && rival->is_older)
        json_object_set_new(result, "unpaired", json_string("the baseline did not pass"));
    if (rival->verdict.status != STATUS_PASSED)
        return;
    char *name = case_name(contest->test, rival->kernel);
    if (rival->is_older && settings.baseline_worker)
        text_append(&name, " ", "in the baseline worker");
    if (contender->armed.instructions > 0 && rival->armed.instructions > 0)
        json_object_set_new(result, "baseline",
                            json_pack("{s:o, s:I}", "name", json_text(name), "instructions",
                                      (json_int_t)rival->armed.instructions));
    if (contender_speedup(contender, USUAL_RISK, &speedup)) {
        json_object_set_new(result, "speedup", json_interval("ratio", speedup));
        json_object_set_new(json_object_get(result, "speedup"), "over", json_text(name));
    }
    if (rival->is_older && contender_speedup(contender, contest->method->gate_risk, &speedup))
        json_object_set_new(result, "slowdown",
                            json_interval("ratio", (Interval){1 / speedup.middle, 1 / speedup.high,
                                                              1 / speedup.low}));
    if (!rival->is_older)
        json_object_del(result, "baseline");
    free(name);
}

static void record(const Contest *contest, Contender *contender) {
    const Row *row = contender->row;
    json_t *result = row->result;
    if (contender->count == 0 || contender->verdict.status != STATUS_PASSED)
        json_object_del(result, "phases_ns");
    if (contender->verdict.status != STATUS_PASSED) {
        json_object_del(result, "error_bound_used");
        checker_record(contest->test, row, &contender->verdict);
        return;
    }
    if (contender->armed.instructions >= 0)
        json_object_set_new(result, "instructions", json_integer(contender->armed.instructions));
    else if (contender->armed.is_emulated)
        json_add_lines(result, "infos", "emulated, so not timed");
    else if (!contender->is_timed)
        json_add_lines(result, "infos", "too slow to be timed");
    if (contender->measurements)
        instruments_finish(contender, result);
    if (contender->rival)
        record_rivalry(contest, contender, result);
    if (contender->count == 0)
        return;
    record_samples(contender, result);
    record_conditions(contest, contender, result);
    if (contest->method->gate_risk == 0 && !host_caveat(&hosts.all[contender->kernel->host]) &&
        !contender->kernel->is_reference && !contender->armed.has_host_steps)
        limits_apply(contest->links, contest->test, row, contest->method->cold);
}

static void finish(Contest *contest) {
    // Recording a failure frees its verdict, which those compared with it still need to see.
    for (int failed = 0; failed < 2; failed++)
        for (Contender *each = contest->contenders; each < contest->contenders + contest->count;
             each++)
            if (!each->is_older && (each->verdict.status != STATUS_PASSED) == failed)
                record(contest, each);
    contest_free(contest);
}

void time_case(Link *links, Case *test, const Method *method) {
    Contest contest = {links, test, method};
    enter_rows(&contest);
    choose_baseline(&contest);
    contest_run(&contest);
    finish(&contest);
}

void profile_case(Link *links, Case *test, const Method *method, double seconds) {
    Contest contest = {links, test, method};
    enter_rows(&contest);
    if (contest.count == 1)
        contest_loop(&contest, seconds);
    finish(&contest);
}
