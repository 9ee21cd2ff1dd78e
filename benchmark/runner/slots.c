#include "benchmark/runner/slots.h"

#include "core/base.h"
#include "validation/runner/checker.h"

// Checking a sample's outputs counts for this much against the budget, so that it costs few samples
// and yet cannot take very long.
static const double AUDIT_WEIGHT = 0.25;

static Link *link_of(const Contest *contest, const Contender *contender) {
    return &contest->links[contender->kernel->host];
}

static int slot_of(const Contest *contest, const Contender *contender) {
    return (int)(contender - contest->contenders);
}

static bool is_in(const Contest *contest, const Contender *contender) {
    return contender->verdict.status == STATUS_PASSED && !contest->broken;
}

// Takes the verdict, and returns whether the contender is still in.
static bool settle(Contest *contest, Contender *contender, Verdict verdict) {
    contest->broken |= verdict.status == STATUS_CRASHED || verdict.status == STATUS_TIMEOUT;
    contender->is_timed &= verdict.status == STATUS_PASSED;
    if (verdict.status == STATUS_PASSED) {
        verdict_free(&verdict);
        return true;
    }
    verdict_free(&contender->verdict);
    contender->verdict = verdict;
    return false;
}

static bool ask(Contest *contest, Contender *contender) {
    return settle(contest, contender, checker_ask(link_of(contest, contender), contest->test));
}

static bool select_case(Contest *contest, Contender *contender) {
    const int host = contender->kernel->host;
    Link *link = &contest->links[host];
    const KeptAnswers *answers = &contest->answers[host];
    Status status = STATUS_PASSED;
    if (link->holds != contest->test->serial && answers->count > 0) {
        status = checker_select_alone(link, contest->test);
        if (status == STATUS_PASSED)
            status = return_answers(link, contest->test, answers);
    } else {
        status = checker_select(contest->links, host, contest->test);
    }
    return settle(contest, contender,
                  (Verdict){status, status == STATUS_PASSED ? NULL : text_copy(link->fault)});
}

static void arm(Contest *contest, Contender *contender) {
    if (!select_case(contest, contender))
        return;
    Link *link = link_of(contest, contender);
    wire_put_int(checker_begin(link, REQUEST_ARM, contender->kernel), slot_of(contest, contender));
    const Verdict verdict = checker_ask(link, contest->test);
    if (!settle(contest, contender, verdict))
        return;
    WIRE(&link->reply, contender->armed);
    contender->phases = verdict.phases;
    contender->is_timed = !contender->armed.is_emulated && !contender->armed.is_too_slow;
}

void slots_arm(Contest *contest) {
    contest->broken = false;
    contest->core = ANY_CORE;
    for (int i = 0; i < contest->count; i++) {
        Contender *contender = &contest->contenders[i];
        contender->is_timed = false;
        if (is_in(contest, contender))
            arm(contest, contender);
        // The scheduler has put the worker where there is room.
        if (contender->is_timed && !contender->armed.on_device)
            contest->core = contender->armed.core;
    }
}

Sample slot_sample(Contest *contest, Contender *contender) {
    const Method *method = contest->method;
    Order order = {slot_of(contest, contender), contest->core, contender->batch,
                   contender->warm_up,          method->cold,  method->with_counters,
                   method->with_scheduler};
    Link *link = link_of(contest, contender);
    WIRE(link_begin(link, REQUEST_SAMPLE), order);
    Sample sample = {0};
    const double start = clock_seconds();
    if (ask(contest, contender))
        wire_sample(&link->reply, &sample);
    const double uncounted = (1 - AUDIT_WEIGHT) * 1e-9 * (double)sample.audit_time;
    contender->spent += clock_seconds() - start - uncounted;
    return sample;
}

static void restart_worker(Contest *contest, int host) {
    Link *link = &contest->links[host];
    if (contest->answers[host].count == 0)
        contest->answers[host] = keep_answers(link, contest->test);
    link_begin(link, REQUEST_DISARM);
    link_demand(link);
    link_stop(link);
}

void slots_renew(Contest *contest) {
    for (int i = 0; i < contest->count && settings.baseline_worker; i++)
        if (contest->contenders[i].is_timed && link_of(contest, &contest->contenders[i])->pid)
            restart_worker(contest, contest->contenders[i].kernel->host);
    // Who goes first varies, since the first to ask may get better memory.
    for (int turn = 0; turn < contest->count && !contest->broken; turn++) {
        Contender *contender =
            &contest->contenders[contest->state_count % 2 ? turn : contest->count - 1 - turn];
        if (contender->is_timed && settings.baseline_worker) {
            arm(contest, contender);
        } else if (contender->is_timed && contender->armed.keeps_memory) {
            wire_put_int(link_begin(link_of(contest, contender), REQUEST_MOVE),
                         slot_of(contest, contender));
            ask(contest, contender);
        }
    }
}

void slots_note_core(Contest *contest) {
    for (int i = 0; i < contest->count && !contest->broken; i++) {
        if (!contest->contenders[i].is_timed)
            continue;
        Link *link = link_of(contest, &contest->contenders[i]);
        wire_put_int(link_begin(link, REQUEST_CORE), contest->core);
        CoreState state;
        WIRE(link_demand(link), state);
        APPEND(contest->states, contest->state_count, state);
        return;
    }
}

void slots_recheck(Contest *contest) {
    for (int i = 0; i < contest->count; i++) {
        Contender *contender = &contest->contenders[i];
        if (!is_in(contest, contender) || contender->kernel->is_reference)
            continue;
        wire_put_int(link_begin(link_of(contest, contender), REQUEST_RECHECK), i);
        // An emulated kernel ran once, on data that the full check has already covered.
        if (!contender->armed.is_emulated)
            ask(contest, contender);
    }
}

bool slots_disarm(Contest *contest) {
    for (int host = 0; host < hosts.count; host++) {
        Link *link = &contest->links[host];
        link_begin(link, REQUEST_DISARM);
        if (link->holds == contest->test->serial &&
            link_ask(link, case_timeout(contest->test)) != STATUS_PASSED)
            warn_user("while kernels were released, %s", link->fault);
    }
    return !contest->broken;
}
