#include "runner/cli/jobs.h"

#include "core/base.h"
#include "results/journal.h"
#include "results/report.h"

#include <pthread.h>
#include <stdlib.h>

// How far the quick jobs may run ahead of a slow case.
enum { WINDOW = 512 };

typedef struct {
    Case test;
    bool done;
} Slot;

struct Jobs {
    void (*run_case)(Link *links, Case *test);
    void (*note_recalled)(Link *links, const Case *test);
    pthread_t *threads;
    int thread_count;
    pthread_mutex_t lock;
    pthread_cond_t work_added, work_done;
    Slot slots[WINDOW];
    long reported, taken, submitted;
    bool closing, stopped;
};

static int debugged_host = -1;

// The case that this thread runs, if it is one of several jobs.
static _Thread_local Jobs *own_jobs;
static _Thread_local long own_place;

void jobs_debug_host(int host) {
    debugged_host = host;
}

// Kernels share their case's data and answers, and are timed in turns.
static void share_time(const Case *test, int64_t ns) {
    int running = 0;
    for (int i = 0; i < test->row_count; i++)
        running += !test->rows[i].absence;
    const int64_t microseconds = ns / 1000 / assay_max(running, 1);
    for (int i = 0; i < test->row_count; i++)
        if (!test->rows[i].absence)
            test->rows[i].result->seconds = optional_real((double)microseconds / 1e6);
}

static void run_slot(const Jobs *jobs, Link *links, Slot *slot) {
    Case *test = &slot->test;
    if (journal_recall(test)) {
        jobs->note_recalled(links, test);
        return;
    }
    rows_begin(test);
    for (int i = 0; i < test->row_count; i++)
        if (test->rows[i].absence)
            row_set_status(test, &test->rows[i], STATUS_SKIPPED, test->rows[i].absence);
    if (debugged_host >= 0) {
        link_stop(&links[debugged_host]);
        links[debugged_host].debugged = true;
    }
    const int64_t start = clock_ns();
    jobs->run_case(links, test);
    // Only JUnit needs it, and without it two validations with one seed have the same results.
    if (settings.junit_file)
        share_time(test, clock_ns() - start);
    report_journal(test);
}

static void *run_job(void *argument) {
    Jobs *jobs = argument;
    own_jobs = jobs;
    Link links[MAX_HOSTS];
    for (int i = 0; i < hosts.total; i++)
        links[i] = (Link){&hosts.all[i]};
    pthread_mutex_lock(&jobs->lock);
    while (jobs->taken < jobs->submitted || !jobs->closing) {
        if (jobs->taken == jobs->submitted) {
            pthread_cond_wait(&jobs->work_added, &jobs->lock);
            continue;
        }
        own_place = jobs->taken++;
        Slot *slot = &jobs->slots[own_place % WINDOW];
        const bool wanted = !jobs->stopped;
        pthread_mutex_unlock(&jobs->lock);
        if (wanted)
            run_slot(jobs, links, slot);
        pthread_mutex_lock(&jobs->lock);
        slot->done = true;
        pthread_cond_broadcast(&jobs->work_done);
    }
    pthread_mutex_unlock(&jobs->lock);
    for (int i = 0; i < hosts.total; i++)
        link_close(&links[i]);
    return NULL;
}

void jobs_await_earlier_cases(void) {
    Jobs *jobs = own_jobs;
    if (!jobs)
        return;
    pthread_mutex_lock(&jobs->lock);
    for (long place = jobs->reported; place < own_place; place++)
        while (place >= jobs->reported && !jobs->slots[place % WINDOW].done)
            pthread_cond_wait(&jobs->work_done, &jobs->lock);
    pthread_mutex_unlock(&jobs->lock);
}

Jobs *jobs_start(int count, void (*run_case)(Link *links, Case *test),
                 void (*note_recalled)(Link *links, const Case *test)) {
    Jobs *jobs = allocate(1, sizeof *jobs);
    jobs->run_case = run_case;
    jobs->note_recalled = note_recalled;
    pthread_mutex_init(&jobs->lock, NULL);
    pthread_cond_init(&jobs->work_added, NULL);
    pthread_cond_init(&jobs->work_done, NULL);
    jobs->thread_count = count > 1 ? count : 0;
    jobs->threads = allocate((size_t)count, sizeof *jobs->threads);
    for (int i = 0; i < jobs->thread_count; i++)
        if (pthread_create(&jobs->threads[i], NULL, run_job, jobs) != 0)
            die("cannot start %d jobs: out of memory or of processes", count);
    return jobs;
}

// Reports the cases that are done, and waits until at most `pending` are left. Holds the lock.
static void report_done(Jobs *jobs, long pending) {
    while (jobs->reported < jobs->submitted) {
        Slot *slot = &jobs->slots[jobs->reported % WINDOW];
        if (!slot->done && jobs->submitted - jobs->reported <= pending)
            return;
        if (!slot->done) {
            pthread_cond_wait(&jobs->work_done, &jobs->lock);
            continue;
        }
        const bool wanted = !jobs->stopped;
        pthread_mutex_unlock(&jobs->lock);
        const bool failed = wanted && !report_case(&slot->test);
        for (int i = 0; i < slot->test.row_count; i++)
            result_free(slot->test.rows[i].result);
        free(slot->test.rows);
        pthread_mutex_lock(&jobs->lock);
        jobs->stopped |= failed && settings.stop_on_error;
        jobs->reported++;
    }
}

bool jobs_submit(void *context, const Case *test) {
    Jobs *jobs = context;
    Slot *slot = &jobs->slots[jobs->submitted % WINDOW];
    *slot = (Slot){*test, .done = jobs->thread_count == 0};
    slot->test.rows = duplicate(test->rows, (size_t)test->row_count * sizeof *test->rows);
    if (jobs->thread_count == 0) {
        report_progress(test);
        run_slot(jobs, hosts.links, slot);
    }
    pthread_mutex_lock(&jobs->lock);
    jobs->submitted++;
    pthread_cond_signal(&jobs->work_added);
    report_done(jobs, WINDOW - 1);
    const bool going = !jobs->stopped;
    pthread_mutex_unlock(&jobs->lock);
    return going;
}

void jobs_finish(Jobs *jobs) {
    pthread_mutex_lock(&jobs->lock);
    jobs->closing = true;
    pthread_cond_broadcast(&jobs->work_added);
    report_done(jobs, 0);
    pthread_mutex_unlock(&jobs->lock);
    for (int i = 0; i < jobs->thread_count; i++)
        pthread_join(jobs->threads[i], NULL);
    free(jobs->threads);
    free(jobs);
}
