#include "benchmark/runner/gate.h"

#include "benchmark/runner/timed_kernel.h"
#include "results/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define REGRESSION "regression: "
#define NOTHING_PAIRED "no case was paired with a baseline, so nothing was compared"

enum { MOST_LISTED = 20 };

typedef struct {
    int paired, unpaired, regressed, same_code;
} Counts;

static double as_percent(double ratio) {
    return 100 * (ratio - 1);
}

// How a result changed, to be freed; or NULL if it was not paired.
static char *describe_change(const Result *result, double *low, double *high) {
    const double before = result->baseline ? (double)result->baseline->instructions : 0;
    const double after = (double)result->instructions.value;
    if (before > 0 && after > 0) {
        *low = *high = 100 * (after - before) / before;
        return text_format("%+.2f%% instructions (%.0f, from %.0f)", *low, after, before);
    }
    if (!result->slowdown)
        return NULL;
    *low = as_percent(result->slowdown->low);
    *high = as_percent(result->slowdown->high);
    return text_format("%+.1f%% time (%+.1f%% to %+.1f%%)", as_percent(result->slowdown->ratio),
                       *low, *high);
}

static void judge_result(Run *run, Result *result, double percent, Counts *counts) {
    double low = 0;
    double high = 0;
    char *change = describe_change(result, &low, &high);
    const bool broke = result->newly_failing;
    counts->paired += change || broke;
    counts->same_code += change && result->same_code;
    if (percent >= 0 && (broke || (change && low > percent))) {
        result->regressed = true;
        store_put(run->tests, result);
        texts_add_format(&run->errors, REGRESSION "%s: %s", result->name,
                         broke ? "it passed, and now does not" : change);
        counts->regressed++;
    } else if (broke) {
        texts_add_format(&run->notes, "no longer passes: %s", result->name);
    } else if (change && (low > 0 || high < 0)) {
        texts_add_format(&run->notes, "%s: %s: %s", low > 0 ? "slower" : "faster", result->name,
                         change);
    } else if (result->unpaired && counts->unpaired++ < MOST_LISTED) {
        texts_add_format(&run->notes, "%s: %s", result->unpaired, result->name);
    }
    free(change);
}

static void list_departed(Run *run) {
    for (int i = 0; i < run->departed.count && i < MOST_LISTED; i++)
        texts_add_format(&run->notes, "gone: %s", run->departed.items[i]);
    if (run->departed.count > MOST_LISTED)
        texts_add_format(&run->notes, "gone: %d more", run->departed.count - MOST_LISTED);
}

int gate_judge(Run *run, double percent) {
    Counts counts = {0};
    for (ResultWalk walk = {run->tests}; walk_next(&walk);)
        judge_result(run, walk.result, percent, &counts);
    if (counts.unpaired > MOST_LISTED)
        texts_add_format(&run->notes, "not paired: %d more", counts.unpaired - MOST_LISTED);
    list_departed(run);
    if (counts.same_code > 0)
        texts_add_format(&run->notes,
                         "both sides are the same code in %d of the %d comparisons, which so show "
                         "only the machine's noise",
                         counts.same_code, counts.paired);
    char *summary =
        text_format("%d compared, with intervals that all hold together at 95%%", counts.paired);
    if (percent >= 0)
        text_append(&summary, "; ", "%d worse by more than %g%%", counts.regressed, percent);
    texts_add(&run->notes, summary);
    free(summary);
    if (counts.paired == 0)
        texts_add(&run->errors, NOTHING_PAIRED);
    return counts.paired == 0 ? EXIT_BAD_INPUT : counts.regressed ? EXIT_CASE_FAILED : EXIT_SUCCESS;
}

bool is_gate_error(const char *error) {
    return strncmp(error, REGRESSION, strlen(REGRESSION)) == 0 || text_equal(error, NOTHING_PAIRED);
}

// As wide as the saved interval, and as the samples need at the smaller risk.
static Times saved_interval(const Result *result, double risk) {
    Times interval = *result->time_ns;
    double *times = allocate((size_t)result->samples_ns.count, sizeof *times);
    int count = 0;
    for (int i = 0; i < result->samples_ns.count; i++)
        if (result->samples_ns.items[i] > 0)
            times[count++] = result->samples_ns.items[i];
    if (count > 0) {
        // Only its shape is taken from the samples, so that an edited time stands as written.
        const Interval wide = median_interval(times, count, risk);
        interval.low = fmin(interval.low, interval.median * wide.low / wide.middle);
        interval.high = fmax(interval.high, interval.median * wide.high / wide.middle);
    }
    free(times);
    return interval;
}

// `old` is NULL if the older run lacks the case.
static void pair_results(Result *result, const Result *old, double risk) {
    if (!old) {
        result->unpaired = text_copy("new");
        return;
    }
    result->same_code = result->fingerprint && text_equal(result->fingerprint, old->fingerprint) &&
                        text_equal(result->tuning, old->tuning);
    if (status_is_bad(result->status) && old->status == STATUS_PASSED) {
        result->newly_failing = true;
    } else if (result->status != old->status) {
        result->unpaired = text_format("now %s", STATUS_NAMES[result->status]);
    } else if (result->time_ns && old->time_ns) {
        const Times now = saved_interval(result, risk);
        const Times then = saved_interval(old, risk);
        result->slowdown =
            ratio_create(now.median / then.median, now.low / then.high, now.high / then.low);
    } else if (result->instructions.value > 0 && old->instructions.value > 0) {
        result->baseline =
            duplicate(&(BaselineCount){NULL, old->instructions.value}, sizeof(BaselineCount));
    } else if (result_is_measured(old) || result_is_measured(result)) {
        result->unpaired = text_copy("not measured alike in both");
    }
}

// The run may have been compared with another baseline when it was taken.
static void forget_comparison(Result *result) {
    record_free(&RATIO_SCHEMA, result->slowdown);
    record_free(&BASELINE_SCHEMA, result->baseline);
    result->slowdown = NULL;
    result->baseline = NULL;
    text_set(&result->unpaired, NULL);
    result->newly_failing = result->regressed = result->same_code = false;
}

void gate_pair_files(Run *newer, const Run *older) {
    texts_free(&newer->notes);
    texts_free(&newer->departed);
    // Each pair has two intervals that could miss.
    const double risk = USUAL_RISK / (2 * (double)store_count(newer->tests) + 1);
    for (ResultWalk walk = {newer->tests}; walk_next(&walk);) {
        Result *old = store_find(older->tests, walk.result->name);
        forget_comparison(walk.result);
        if (walk.result->status != STATUS_REFERENCE)
            pair_results(walk.result, old, risk);
        store_put(newer->tests, walk.result);
        result_free(old);
    }
    for (ResultWalk walk = {older->tests}; walk_next(&walk);)
        if (!store_holds(newer->tests, walk.result->name) &&
            walk.result->status != STATUS_REFERENCE)
            texts_add(&newer->departed, walk.result->name);
}
