#include "benchmark/runner/gate.h"

#include "benchmark/runner/drift.h"
#include "benchmark/runner/saved_runs.h"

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

static Change change_in_time(Ratio slowdown, Drift drift, const char *what) {
    Change change = {NULL, as_percent(slowdown.low), as_percent(slowdown.high),
                     as_percent(slowdown.low / drift.most),
                     as_percent(slowdown.high / drift.least)};
    change.text = text_format("%+.1f%% %s (%+.1f%% to %+.1f%%)", as_percent(slowdown.ratio), what,
                              change.low, change.high);
    if (drift.most > drift.least)
        text_append(&change.text, ", ", "of which the machine may be %+.1f%% to %+.1f%%",
                    as_percent(drift.least), as_percent(drift.most));
    return change;
}

// Noise only ever adds time, so the fastest samples show a change that the medians blur. Those are
// still asked, for a kernel that has become slow on only some of its calls.
static Change change_between_runs(Gate *gate, const Result *result, const Result *old) {
    const Drifts drifts = drifts_between(old->yardsticks, result->yardsticks);
    gate->without_yardsticks += !drifts.is_measured;
    const Change by_median = change_in_time(*result->slowdown, drifts.of_median, "time");
    Ratio slowdown;
    if (!drifts.is_measured || by_median.least > fmax(gate->percent, 0) ||
        !fastest_slowdown(result, old, store_count(gate->run->tests), &slowdown))
        return by_median;
    free(by_median.text);
    return change_in_time(slowdown, drifts.of_fastest, "best time");
}

static Change describe_change(Gate *gate, const Result *result) {
    const double before = result->baseline ? (double)result->baseline->instructions : 0;
    const double after = (double)result->instructions.value;
    if (before > 0 && after > 0) {
        const double exact = 100 * (after - before) / before;
        return (Change){text_format("%+.2f%% instructions (%.0f, from %.0f)", exact, after, before),
                        exact, exact, exact, exact};
    }
    if (!result->slowdown)
        return (Change){0};
    if (!gate->older)
        return change_in_time(*result->slowdown, NO_DRIFT, "time");
    Result *old = store_find(gate->older->tests, result->name);
    const Change change = change_between_runs(gate, result, old);
    result_free(old);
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
    char *summary = text_format("%d compared", gate->paired);
    if (!gate->older)
        text_append(&summary, ", ", "with intervals that all hold together at 95%%");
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
