#include "validation/runner/validate.h"

#include "core/base.h"
#include "runner/cli/jobs.h"
#include "validation/runner/checker.h"
#include "validation/runner/findings.h"
#include "validation/runner/reproduce.h"
#include "validation/runner/shrink.h"
#include "validation/runner/simulation.h"
#include "validation/runner/stray_access.h"

#include <stdlib.h>

enum { MOST_TIMEOUTS_IN_A_ROW = 2, MOST_CRASHES_IN_A_ROW = 20 };

// Once the list is full, every cause counts as known.
static bool is_listed(const Entry *kernel, uint64_t signature) {
    for (int i = 0; i < MAX_CAUSES; i++)
        if (kernel->causes[i] == signature)
            return true;
    return kernel->causes[MAX_CAUSES - 1] != 0;
}

// An earlier case that is still running may have the same cause, and must be the one to show it.
static bool is_known_cause(const Entry *kernel, const Verdict *verdict) {
    const uint64_t signature = cause_signature_anywhere(verdict);
    if (!is_listed(kernel, signature))
        jobs_await_earlier_cases();
    return is_listed(kernel, signature);
}

// Whether this is one of the kernel's first few ways of failing, seen for the first time.
static bool is_new_cause(Entry *kernel, const Verdict *verdict) {
    if (is_known_cause(kernel, verdict))
        return false;
    int count = 0;
    while (kernel->causes[count])
        count++;
    kernel->causes[count] = cause_signature_anywhere(verdict);
    return true;
}

static char *why_given_up(const Entry *kernel) {
    if (kernel->timeouts_in_a_row >= MOST_TIMEOUTS_IN_A_ROW)
        return text_format("%s timed out on %d cases in a row", kernel->name,
                           MOST_TIMEOUTS_IN_A_ROW);
    if (kernel->crashes_in_a_row >= MOST_CRASHES_IN_A_ROW)
        return text_format("%s crashed on %d cases in a row", kernel->name, MOST_CRASHES_IN_A_ROW);
    return NULL;
}

// A GPU driver or QEMU takes long to start, so there a failure like an earlier one is taken on
// trust.
static bool is_worth_a_restart(const Entry *kernel, const Verdict *verdict) {
    const bool starts_quickly = !hosts.all[kernel->host].emulated && !catalogue_device(kernel);
    return starts_quickly || kernel->keeps_state || !is_known_cause(kernel, verdict);
}

// Returns the rerun command, to be freed.
static char *examine_failure(Link *links, const Case *test, const Row *row, const Past *past,
                             Verdict *verdict) {
    Entry *kernel = row->kernel;
    const bool can_run_again =
        verdict->status != STATUS_TIMEOUT && !verdict->is_unusable && !settings.debug;
    const bool restarts = can_run_again && is_worth_a_restart(kernel, verdict);
    char *rerun = restarts ? reproduce(links, test, kernel, past, verdict) : NULL;
    // A run that stops at its first failure drops later cases, which may have been quicker to fail.
    if (!settings.stop_on_error && !is_new_cause(kernel, verdict))
        row->result->repeats = true;
    else if (can_run_again && !rerun && !verdict->is_erratic && !test->inputs)
        shrink(links, test, row, verdict);
    if (restarts) {
        stray_access_name(links, test, kernel, verdict);
        // What a wrong kernel has left behind must not be blamed on the next one.
        checker_restart_workers(links, kernel);
    }
    return rerun ? rerun : checker_rerun_command(test, kernel, verdict);
}

// Takes the verdict.
static void conclude(Link *links, const Case *test, const Row *row, Past past, Verdict verdict) {
    Entry *kernel = row->kernel;
    kernel->has_run = true;
    if (verdict.status == STATUS_PASSED || verdict.status == STATUS_FAILED)
        kernel->timeouts_in_a_row = kernel->crashes_in_a_row = 0;
    kernel->timeouts_in_a_row += verdict.status == STATUS_TIMEOUT;
    kernel->crashes_in_a_row += verdict.status == STATUS_CRASHED;
    char *rerun = NULL;
    if (status_is_bad(verdict.status)) {
        rerun = examine_failure(links, test, row, &past, &verdict);
    } else if (verdict.status == STATUS_PASSED) {
        past_add(links, test, kernel);
        rerun = simulate(links, test, row, &verdict);
        if (rerun && !is_new_cause(kernel, &verdict))
            row->result->repeats = true;
    }
    if (verdict.status == STATUS_PASSED)
        findings_note(test, row, verdict.findings);
    checker_record(test, row, &verdict);
    if (rerun)
        text_set(&row->result->rerun, rerun);
    free(rerun);
}

void validate_rows(Link *links, const Case *test) {
    const bool needs_parts = checker_needs_parts(test);
    const Row *rows[MAX_KERNELS];
    const Entry *kernels[MAX_KERNELS];
    int together = 0;
    for (const Row *row = test->rows; row < test->rows + test->row_count; row++) {
        if (row->absence || row->kernel->is_reference)
            continue;
        char *given_up = why_given_up(row->kernel);
        const Past past = past_of(links, row->kernel);
        if (given_up) {
            conclude(links, test, row, past, (Verdict){STATUS_SKIPPED, given_up});
        } else if (!needs_parts || entry_values(row->kernel)) {
            conclude(links, test, row, past, checker_check(links, test, row->kernel));
        } else {
            rows[together] = row;
            kernels[together++] = row->kernel;
        }
    }
    Past pasts[MAX_KERNELS];
    Verdict verdicts[MAX_KERNELS];
    for (int i = 0; i < together; i++)
        pasts[i] = past_of(links, kernels[i]);
    checker_check_together(links, test, kernels, together, verdicts);
    for (int i = 0; i < together; i++)
        conclude(links, test, rows[i], pasts[i], verdicts[i]);
}

void validate_note_recalled(Link *links, const Case *test) {
    (void)links;
    for (const Row *row = test->rows; row < test->rows + test->row_count; row++) {
        if (!row->absence)
            row->kernel->has_run = true;
        if (row->result->findings.is_set)
            findings_note(test, row, row->result->findings.value);
    }
}
