#include "benchmark/runner/gate.h"

#include "benchmark/runner/timing_group.h"
#include "core/base.h"
#include "runner/files/json.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LISTED = 20 };

ASSAY_PRINTF(3) static void add_line(json_t *document, const char *key, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *line = text_vformat(format, args);
    va_end(args);
    json_add_lines(document, key, line);
    free(line);
}

static double as_percent(double ratio) {
    return 100 * (ratio - 1);
}

// How a result changed, to be freed; or NULL if it was not paired.
static char *describe_change(const json_t *result, double *low, double *high) {
    const json_t *slowdown = json_object_get(result, "slowdown");
    const double before = json_number_at(json_object_get(result, "baseline"), "instructions");
    const double after = json_number_at(result, "instructions");
    if (before > 0 && after > 0) {
        *low = *high = 100 * (after - before) / before;
        return text_format("%+.2f%% instructions (%.0f, from %.0f)", *low, after, before);
    }
    *low = as_percent(json_number_at(slowdown, "low"));
    *high = as_percent(json_number_at(slowdown, "high"));
    return slowdown ? text_format("%+.1f%% time (%+.1f%% to %+.1f%%)",
                                  as_percent(json_number_at(slowdown, "ratio")), *low, *high)
                    : NULL;
}

static void list_departed(json_t *document) {
    const json_t *departed = json_object_get(document, "departed");
    for (size_t i = 0; i < json_array_size(departed) && i < MOST_LISTED; i++)
        add_line(document, "notes", "gone: %s", json_text_in(departed, i));
    if (json_array_size(departed) > MOST_LISTED)
        add_line(document, "notes", "gone: %zu more", json_array_size(departed) - MOST_LISTED);
}

int gate_judge(json_t *document, double percent) {
    int paired = 0;
    int unpaired = 0;
    int regressed = 0;
    const char *name;
    json_t *result;
    json_object_foreach(json_object_get(document, "tests"), name, result) {
        double low;
        double high;
        char *change = describe_change(result, &low, &high);
        const bool broke = json_is_true(json_object_get(result, "newly_failing"));
        paired += change || broke;
        if (percent >= 0 && (broke || (change && low > percent))) {
            json_object_set_new(result, "regressed", json_true());
            add_line(document, "errors", "regression: %s: %s", name,
                     broke ? "it passed, and now does not" : change);
            regressed++;
        } else if (broke) {
            add_line(document, "notes", "no longer passes: %s", name);
        } else if (change && (low > 0 || high < 0)) {
            add_line(document, "notes", "%s: %s: %s", low > 0 ? "slower" : "faster", name, change);
        } else if (json_object_get(result, "unpaired") && unpaired++ < MOST_LISTED) {
            add_line(document, "notes", "%s: %s", json_text_at(result, "unpaired"), name);
        }
        free(change);
    }
    if (unpaired > MOST_LISTED)
        add_line(document, "notes", "not paired: %d more", unpaired - MOST_LISTED);
    list_departed(document);
    char *summary =
        text_format("%d compared, with intervals that all hold together at 95%%", paired);
    if (percent >= 0)
        text_append(&summary, "; ", "%d worse by more than %g%%", regressed, percent);
    json_add_lines(document, "notes", summary);
    free(summary);
    if (paired == 0)
        json_add_lines(document, "errors",
                       "no case was paired with a baseline, so nothing was compared");
    return paired == 0 ? EXIT_BAD_INPUT : regressed ? EXIT_CASE_FAILED : EXIT_SUCCESS;
}

// As wide as the saved interval, and as the samples need at the smaller risk.
static Interval saved_interval(const json_t *result, double risk) {
    const json_t *time = json_object_get(result, "time_ns");
    const json_t *samples = json_object_get(result, "samples_ns");
    Interval interval = {json_number_at(time, "median"), json_number_at(time, "low"),
                         json_number_at(time, "high")};
    double *times = allocate(json_array_size(samples), sizeof *times);
    int count = 0;
    for (size_t i = 0; i < json_array_size(samples); i++)
        if (json_number_value(json_array_get(samples, i)) > 0)
            times[count++] = json_number_value(json_array_get(samples, i));
    if (count > 0) {
        // Only its shape is taken from the samples, so that an edited time stands as written.
        const Interval wide = median_interval(times, count, risk);
        interval.low = fmin(interval.low, interval.middle * wide.low / wide.middle);
        interval.high = fmax(interval.high, interval.middle * wide.high / wide.middle);
    }
    free(times);
    return interval;
}

static bool is_measured(const json_t *result) {
    return json_object_get(result, "time_ns") || json_object_get(result, "instructions");
}

static void pair_results(json_t *result, const json_t *old, double risk) {
    const Status status = result_status(result);
    if (json_object_get(result, "time_ns") && json_object_get(old, "time_ns")) {
        const Interval now = saved_interval(result, risk);
        const Interval then = saved_interval(old, risk);
        json_object_set_new(result, "slowdown",
                            json_pack("{s:f, s:f, s:f}", "ratio", now.middle / then.middle, "low",
                                      now.low / then.high, "high", now.high / then.low));
    } else if (json_number_at(result, "instructions") > 0 &&
               json_number_at(old, "instructions") > 0) {
        json_object_set_new(
            result, "baseline",
            json_pack("{s:O}", "instructions", json_object_get(old, "instructions")));
    } else if (old && status_is_bad(status) && result_status(old) == STATUS_PASSED) {
        json_object_set_new(result, "newly_failing", json_true());
    } else if (!old || status != result_status(old)) {
        json_object_set_new(result, "unpaired",
                            json_sprintf(old ? "now %s" : "new", STATUS_NAMES[status]));
    } else if (is_measured(old) || is_measured(result)) {
        json_object_set_new(result, "unpaired", json_string("not measured alike in both"));
    }
}

void gate_pair_files(json_t *newer, const json_t *older) {
    json_t *new_tests = json_object_get(newer, "tests");
    json_t *old_tests = json_object_get(older, "tests");
    const char *const stale[] = {"notes",    "errors",   "departed", "slowdown",
                                 "baseline", "unpaired", "regressed"};
    const char *name;
    json_t *result;
    for (int i = 0; i < ASSAY_COUNT(stale); i++) {
        json_object_del(newer, stale[i]);
        json_object_foreach(new_tests, name, result)
            json_object_del(result, i >= 3 ? stale[i] : "");
    }
    // Each pair has two intervals that could miss.
    const double risk = USUAL_RISK / (2 * (double)json_object_size(new_tests) + 1);
    json_object_foreach(new_tests, name, result) {
        if (result_status(result) != STATUS_REFERENCE)
            pair_results(result, json_object_get(old_tests, name), risk);
    }
    json_object_foreach(old_tests, name, result) {
        if (!json_object_get(new_tests, name) && result_status(result) != STATUS_REFERENCE)
            json_add_lines(newer, "departed", name);
    }
}
