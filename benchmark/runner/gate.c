#include "benchmark/runner/gate.h"

#include "benchmark/runner/drift.h"
#include "benchmark/runner/statistics.h"
#include "results/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define REGRESSION "regression: "
#define NOTHING_PAIRED "no case was paired with a baseline, so nothing was compared"

enum { MOST_LISTED = 20 };

typedef struct {
    Run *run;
    const Run *older; // NULL if the two were timed in alternation
    double percent;
    int paired, unpaired, regressed, same_code, undecided, without_yardsticks;
} Gate;

// In percent.
typedef struct {
    char *text; // NULL if the result was not paired
    double low, high;
    double least, most; // the same, once the machine's drift is allowed for
} Change;

static double as_percent(double ratio) {
    return 100 * (ratio - 1);
}

static Drift find_drift(Gate *gate, const Result *result) {
    Drift drift = {1, 1};
    Result *old = gate->older ? store_find(gate->older->tests, result->name) : NULL;
    if (old && !drift_between(old->yardsticks, result->yardsticks, &drift))
        gate->without_yardsticks++;
    result_free(old);
    return drift;
}

static Change describe_change(Gate *gate, const Result *result) {
    const double before = result->baseline ? (double)result->baseline->instructions : 0;
    const double after = (double)result->instructions.value;
    if (before > 0 && after > 0) {
        const double exact = 100 * (after - before) / before;
        return (Change){text_format("%+.2f%% instructions (%.0f, from %.0f)", exact, after, before),
                        exact, exact, exact, exact};
    }
    const Ratio *slowdown = result->slowdown;
    if (!slowdown)
        return (Change){0};
    const Drift drift = find_drift(gate, result);
    Change change = {NULL, as_percent(slowdown->low), as_percent(slowdown->high),
                     as_percent(slowdown->low / drift.most),
                     as_percent(slowdown->high / drift.least)};
    change.text = text_format("%+.1f%% time (%+.1f%% to %+.1f%%)", as_percent(slowdown->ratio),
                              change.low, change.high);
    if (drift.most > drift.least)
        text_append(&change.text, ", ", "of which the machine may be %+.1f%% to %+.1f%%",
                    as_percent(drift.least), as_percent(drift.most));
    return change;
}

// Whether the times alone would decide the matter, and the drift takes that away.
static bool is_undecided(const Change *change, double percent) {
    const double line = fmax(percent, 0);
    return change->text && change->least <= line && change->most > line &&
           (change->low > line || change->high <= line);
}

static void judge_result(Gate *gate, Result *result) {
    Run *run = gate->run;
    const Change change = describe_change(gate, result);
    const bool broke = result->newly_failing;
    gate->paired += change.text || broke;
    gate->same_code += change.text && result->same_code;
    if (gate->percent >= 0 && (broke || (change.text && change.least > gate->percent))) {
        result->regressed = true;
        store_put(run->tests, result);
        texts_add_format(&run->errors, REGRESSION "%s: %s", result->name,
                         broke ? "it passed, and now does not" : change.text);
        gate->regressed++;
    } else if (broke) {
        texts_add_format(&run->notes, "no longer passes: %s", result->name);
    } else if (is_undecided(&change, gate->percent)) {
        if (gate->undecided++ < MOST_LISTED)
            texts_add_format(&run->notes, "cannot tell: %s: %s", result->name, change.text);
    } else if (change.least > 0 || change.most < 0) {
        texts_add_format(&run->notes, "%s: %s: %s", change.least > 0 ? "slower" : "faster",
                         result->name, change.text);
    } else if (result->unpaired && gate->unpaired++ < MOST_LISTED) {
        texts_add_format(&run->notes, "%s: %s", result->unpaired, result->name);
    }
    free(change.text);
}

static void list_departed(Run *run) {
    for (int i = 0; i < run->departed.count && i < MOST_LISTED; i++)
        texts_add_format(&run->notes, "gone: %s", run->departed.items[i]);
    if (run->departed.count > MOST_LISTED)
        texts_add_format(&run->notes, "gone: %d more", run->departed.count - MOST_LISTED);
}

static void summarise(const Gate *gate) {
    Texts *notes = &gate->run->notes;
    if (gate->same_code > 0)
        texts_add_format(notes, "both sides are the same code in %d of the %d comparisons",
                         gate->same_code, gate->paired);
    if (gate->without_yardsticks > 0)
        texts_add_format(
            notes,
            "%d comparisons have no yardsticks, so the machine's drift may show in them "
            "as a change",
            gate->without_yardsticks);
    char *summary =
        text_format("%d compared, with intervals that all hold together at 95%%", gate->paired);
    if (gate->percent >= 0)
        text_append(&summary, "; ", "%d worse by more than %g%%", gate->regressed, gate->percent);
    if (gate->undecided > 0)
        text_append(&summary, "; ", "cannot tell for %d, as the machine's speed differed",
                    gate->undecided);
    texts_add(notes, summary);
    free(summary);
}

int gate_judge(Run *run, const Run *older, double percent) {
    Gate gate = {run, older, percent};
    for (ResultWalk walk = {run->tests}; walk_next(&walk);)
        judge_result(&gate, walk.result);
    if (gate.unpaired > MOST_LISTED)
        texts_add_format(&run->notes, "not paired: %d more", gate.unpaired - MOST_LISTED);
    list_departed(run);
    summarise(&gate);
    if (gate.paired == 0)
        texts_add(&run->errors, NOTHING_PAIRED);
    return gate.paired == 0 ? EXIT_BAD_INPUT : gate.regressed ? EXIT_CASE_FAILED : EXIT_SUCCESS;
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
