#include "validation/runner/checker.h"

#include "core/base.h"
#include "runner/json.h"
#include "validation/runner/findings.h"
#include "validation/runner/shrink.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// QEMU takes some seconds over a case of this size.
static const double MOST_EMULATED_FLOPS = 1.5e8, MOST_EMULATED_BYTES = 48e6;
// Up to this size, QEMU takes under a second over all the trials.
static const double MOST_CHEAP_FLOPS = 5e6, MOST_CHEAP_BYTES = 1e6;
// A reference in one piece gives no sign of life while it runs.
static const double LEAST_REFERENCE_SECONDS = 120;
enum { MOST_TIMEOUTS_IN_A_ROW = 2, MOST_CRASHES_IN_A_ROW = 20 };

static bool is_past_budget(const Link *link, const Case *test) {
    return link->host->emulated && !settings.emulate_large &&
           (test->plan.flops > MOST_EMULATED_FLOPS || test->plan.bytes > MOST_EMULATED_BYTES);
}

// A count takes one run, so twenty trials would be nearly all of its cost.
static bool is_checked_briefly(const Link *link, const Case *test) {
    return settings.is_benchmark && settings.emulate_large && link->host->emulated &&
           (test->plan.flops > MOST_CHEAP_FLOPS || test->plan.bytes > MOST_CHEAP_BYTES);
}

// The reference is slow enough without being emulated, so a native worker's answers are passed on.
static Status borrow_answers(Link *links, int host, const Case *test) {
    Link *lender = &links[test->op->host];
    Status status = checker_select(links, test->op->host, test);
    if (status == STATUS_PASSED) {
        wire_put_int(link_begin(lender, REQUEST_EXPORT), is_checked_briefly(&links[host], test));
        status = link_ask(lender, LEAST_REFERENCE_SECONDS + case_timeout(test));
    }
    if (status != STATUS_PASSED)
        return STATUS_PASSED; // the borrower will meet the fault for itself, and report it
    wire_free(&links[host].request);
    links[host].request = lender->reply;
    links[host].request.type = REQUEST_IMPORT;
    lender->reply = (Wire){0};
    return link_ask(&links[host], LEAST_REFERENCE_SECONDS);
}

Status checker_select_alone(Link *link, const Case *test) {
    Wire *request = link_begin(link, REQUEST_SELECT);
    wire_put_text(request, test->op->op.name);
    wire_values(request, &test->op->op, (Value *)test->values);
    WIRE(request, settings.seed);
    inputs_put(request, test->inputs, &test->op->op, test->values, &test->plan);
    const Status status = link_ask(link, LEAST_REFERENCE_SECONDS);
    link->holds = status == STATUS_PASSED ? test->serial : 0;
    return status;
}

Status checker_select(Link *links, int host, const Case *test) {
    Link *link = &links[host];
    if (link->holds == test->serial)
        return STATUS_PASSED;
    Status status = checker_select_alone(link, test);
    if (status == STATUS_PASSED && link->host->emulated && !hosts.all[test->op->host].emulated &&
        !link->host->is_baseline)
        status = borrow_answers(links, host, test);
    return status;
}

Wire *checker_begin(Link *link, int type, const Entry *kernel) {
    Wire *request = link_begin(link, type);
    wire_put_text(request, kernel->row.backend);
    wire_put_text(request, kernel->row.variant);
    wire_put_text(request, kernel->row.supports);
    wire_put_text(request, kernel->tuning);
    wire_put_int(request, settings.threads);
    return request;
}

Verdict checker_ask(Link *link, const Case *test) {
    Verdict verdict = {link_ask(link, case_timeout(test))};
    if (verdict.status == STATUS_PASSED)
        wire_verdict(&link->reply, &verdict);
    else
        verdict.errors = text_copy(link->fault);
    if (verdict.status == STATUS_BAD_INPUT)
        die("%s", verdict.errors);
    return verdict;
}

Verdict checker_check(Link *links, const Case *test, const Entry *kernel) {
    Link *link = &links[kernel->host];
    if (is_past_budget(link, test))
        return (Verdict){
            STATUS_SKIPPED,
            text_format("past the budget for emulation, which is %.0f MFLOP and %.0f MB; "
                        "see --emulate-large",
                        MOST_EMULATED_FLOPS / 1e6, MOST_EMULATED_BYTES / 1e6)};
    const Status status = checker_select(links, kernel->host, test);
    if (status != STATUS_PASSED)
        return (Verdict){status, text_copy(link->fault)};
    wire_put_int(checker_begin(link, REQUEST_CHECK, kernel), is_checked_briefly(link, test));
    return checker_ask(link, test);
}

void checker_record(const Case *test, const Row *row, Verdict *verdict) {
    row_set_status(test, row, verdict->status, verdict->errors);
    json_add_lines(row->result, "infos", verdict->infos);
    if (verdict->map)
        json_add_lines(row->result, "map", verdict->map);
    const Phases *phases = &verdict->phases;
    if (settings.is_benchmark && verdict->status == STATUS_PASSED)
        json_object_set_new(row->result, "phases_ns",
                            json_pack("{s:I, s:I, s:I}", "build", (json_int_t)phases->build,
                                      "prepare", (json_int_t)phases->prepare, "first_call",
                                      (json_int_t)phases->first_call));
    if (verdict->sampled)
        json_object_set_new(row->result, "sampled", json_true());
    if (verdict->status == STATUS_PASSED &&
        verdict->bound_used >= json_number_at(row->result, "error_bound_used"))
        json_object_set_new(row->result, "error_bound_used", json_real(verdict->bound_used));
    verdict_free(verdict);
}

uint64_t cause_signature(const Verdict *verdict) {
    // Leaving out each 's' makes "last column" the same as "last 3 columns".
    uint64_t signature = verdict->status;
    for (const char *at = verdict->errors; at && *at && *at != '\n' && *at != ':'; at++)
        if (isalpha((unsigned char)*at) && *at != 's')
            signature = hash_bytes(signature, at, 1);
    return signature | 1;
}

// Whether this is one of the kernel's first few ways of failing, seen for the first time.
static bool is_new_cause(Entry *kernel, uint64_t signature) {
    for (int i = 0; i < MAX_CAUSES; i++) {
        uint64_t known = 0;
        if (atomic_compare_exchange_strong(&kernel->causes[i], &known, signature))
            return true;
        if (known == signature)
            return false;
    }
    return false;
}

static char *why_given_up(const Entry *kernel) {
    if (kernel->timeouts_in_a_row >= MOST_TIMEOUTS_IN_A_ROW)
        return text_format("%s timed out on %d cases in a row", kernel->name,
                           MOST_TIMEOUTS_IN_A_ROW);
    if (kernel->crashes_in_a_row >= MOST_CRASHES_IN_A_ROW)
        return text_format("%s crashed on %d cases in a row", kernel->name, MOST_CRASHES_IN_A_ROW);
    return NULL;
}

Status checker_validate(Link *links, const Case *test, const Row *row) {
    Entry *kernel = row->kernel;
    char *given_up = why_given_up(kernel);
    Verdict verdict =
        given_up ? (Verdict){STATUS_SKIPPED, given_up} : checker_check(links, test, kernel);
    const Status status = verdict.status;
    if (status == STATUS_PASSED || status == STATUS_FAILED)
        kernel->timeouts_in_a_row = kernel->crashes_in_a_row = 0;
    kernel->timeouts_in_a_row += status == STATUS_TIMEOUT;
    kernel->crashes_in_a_row += status == STATUS_CRASHED;
    // A run that stops at its first failure drops later cases, which may have been quicker to fail.
    if (status_is_bad(status) && !settings.stop_on_error &&
        !is_new_cause(kernel, cause_signature(&verdict)))
        json_object_set_new(row->result, "repeats", json_true());
    else if (status_is_bad(status) && status != STATUS_TIMEOUT && !test->inputs && !settings.debug)
        shrink(links, test, row, &verdict);
    if (status == STATUS_PASSED)
        findings_note(test, row, verdict.findings);
    checker_record(test, row, &verdict);
    return status;
}
