// Candidates are screened by short groups with the default. The best of many is partly the
// luckiest, so a finalist must also pass every check, and win a fresh and longer group.
#include "benchmark/runner/tuner.h"

#include "benchmark/runner/timing_group.h"
#include "core/tuning.h"
#include "runner/cases/tunings.h"
#include "runner/files/text_map.h"
#include "validation/runner/checker.h"
#include "validation/runner/edges.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CANDIDATES = 2000, DRAWS_PER_CANDIDATE = 20, FINALISTS = 3 };
static const double SCREENING_SECONDS = 0.01, FINAL_SECONDS = 0.1;
static const double LEAST_GAIN = 1.01;

typedef struct {
    char *tuning;
    bool is_tried;
    double speedup; // 0 if it did not run
} Candidate;

typedef struct {
    const Case *test;
    const Row *row;
    Candidate *candidates;
    int count, tried, failed;
    char *notes;
} Search;

static void draw_candidates(Search *search) {
    const char *space = search->row->kernel->row.tune;
    const int wanted = (int)fmin(space_size(space), MOST_CANDIDATES);
    AssayRandom random = {settings.seed};
    TextMap *seen = text_map_create();
    for (int i = 0; i < DRAWS_PER_CANDIDATE * wanted && search->count < wanted; i++) {
        char *tuning = space_draw(space, &random);
        if (text_map_count(seen, tuning) == 1)
            APPEND(search->candidates, search->count, (Candidate){tuning});
        else
            free(tuning);
    }
    text_map_free(seen);
}

// Returns NULL if none has beaten the default.
static Candidate *fastest(const Search *search) {
    Candidate *best = NULL;
    for (Candidate *each = search->candidates; each < search->candidates + search->count; each++)
        if (each->speedup > (best ? best->speedup : LEAST_GAIN))
            best = each;
    return best;
}

// Good values tend to lie together, so the neighbours of the best come first.
static Candidate *next_to_try(const Search *search) {
    const Candidate *best = fastest(search);
    Candidate *next = NULL;
    for (Candidate *each = search->candidates; each < search->candidates + search->count; each++)
        if (!each->is_tried && (!next || (best && tuning_distance(each->tuning, best->tuning) <
                                                      tuning_distance(next->tuning, best->tuning))))
            next = each;
    return next;
}

// Returns the candidate's status. The speed-up is 0 unless both were timed.
static Status race(const Search *search, const Entry *candidate, double seconds,
                   Interval *speedup) {
    const Case own = case_with_values(search->test, entry_values(candidate));
    TimingGroup group = {hosts.links, &own, &(Method){.budget = seconds},
                         allocate(2, sizeof(TimedKernel)), 2};
    TimedKernel *both = group.members;
    both[0] = (TimedKernel){search->row, search->row->kernel};
    both[1] = (TimedKernel){search->row, candidate, &both[0]};
    timing_group_run(&group);
    const Status status = both[1].verdict.status;
    *speedup = (Interval){0};
    if (status == STATUS_PASSED && both[0].verdict.status == STATUS_PASSED)
        timed_kernel_speedup(&both[1], USUAL_RISK / FINALISTS, speedup);
    timing_group_free(&group);
    return status;
}

static void screen(Search *search) {
    const Case *test = search->test;
    const double deadline = clock_seconds() + settings.tuner_budget;
    for (Candidate *next; clock_seconds() < deadline && (next = next_to_try(search));) {
        const Entry *kernel = entry_tuned(search->row->kernel, next->tuning);
        next->is_tried = true;
        Interval speedup = {0};
        Status status = kernel->absence ? STATUS_FAILED : STATUS_SKIPPED;
        if (!kernel->absence && entry_admits(kernel, test->op, test->values, &test->plan))
            status = race(search, kernel, SCREENING_SECONDS, &speedup);
        next->speedup = speedup.middle;
        if (settings.log_level >= LOG_DEBUG)
            text_append(&search->notes, "\n", "tuner: %s: %s, at %.2f times the default's speed",
                        next->tuning, STATUS_NAMES[status], next->speedup);
        search->tried += status != STATUS_SKIPPED;
        search->failed += status_is_bad(status);
    }
}

typedef struct {
    Search *search;
    const Entry *kernel;
    bool has_failed;
} Examination;

static bool examine(void *context, const Case *test) {
    Examination *examination = context;
    Verdict verdict = checker_check(hosts.links, test, examination->kernel);
    if ((examination->has_failed = status_is_bad(verdict.status))) {
        char *rerun = case_rerun_command(test, examination->kernel);
        text_append(&examination->search->notes, "\n", "tuner: %s was faster, but is wrong: %s",
                    examination->kernel->tuning, rerun);
        free(rerun);
        examination->search->failed++;
    }
    verdict_free(&verdict);
    return !examination->has_failed;
}

static Entry *find_winner(Search *search, Interval *speedup) {
    Candidate *finalist;
    for (int i = 0; i < FINALISTS && (finalist = fastest(search));) {
        finalist->speedup = 0;
        Entry *kernel = entry_tuned(search->row->kernel, finalist->tuning);
        Examination examination = {search, kernel};
        if (examine(&examination, search->test))
            edges_near(search->test, kernel, examine, &examination);
        if (examination.has_failed)
            continue;
        race(search, kernel, FINAL_SECONDS, speedup);
        if (speedup->low > LEAST_GAIN)
            return kernel;
        i++;
    }
    return NULL;
}

static bool can_be_tuned(const Case *test, const Row *row) {
    const Entry *kernel = row->kernel;
    if (!kernel->row.tune || kernel->tuning || row->absence || hosts.all[kernel->host].emulated ||
        tunings_know(kernel, test))
        return false;
    // A wrong default is reported as it is, and is no yardstick.
    Verdict verdict = checker_check(hosts.links, test, kernel);
    const Status status = verdict.status;
    verdict_free(&verdict);
    return status == STATUS_PASSED;
}

static void tune_row(const Case *test, Row *row) {
    Search search = {test, row};
    draw_candidates(&search);
    screen(&search);
    Interval speedup;
    Entry *winner = find_winner(&search, &speedup);
    TuningOutcome outcome = {search.tried, search.failed};
    if (search.tried > 0)
        text_append(&search.notes, "\n", "tuner: tried %d of %.0f, of which %d failed; ",
                    search.tried, space_size(row->kernel->row.tune), search.failed);
    if (winner) {
        outcome.tuning = winner->tuning;
        outcome.speedup = speedup.middle;
        text_append(&search.notes, "", "the winner has %.2f times the default's speed",
                    speedup.middle);
    } else if (search.tried > 0) {
        text_append(&search.notes, "", "none surely beat the default");
    }
    texts_add(&row->result->infos, search.notes);
    tunings_keep(row->kernel, test, outcome);
    row->kernel = winner ? winner : row->kernel;
    row_note_tuning(row);
    for (int i = 0; i < search.count; i++)
        free(search.candidates[i].tuning);
    free(search.candidates);
    free(search.notes);
}

void tune_case(Case *test) {
    for (int i = 0; i < test->row_count && settings.enable_tuner; i++)
        if (can_be_tuned(test, &test->rows[i]))
            tune_row(test, &test->rows[i]);
}
