#include "runner/lanes.h"

#include "core/base.h"
#include "runner/journal.h"
#include "runner/report.h"

#include <pthread.h>
#include <stdlib.h>

// How far the quick lanes may run ahead of a slow case.
enum { WINDOW = 512 };

typedef struct {
    Case test;
    bool done;
} Slot;

struct Lanes {
    void (*run_case)(Link *links, Case *test);
    pthread_t *threads;
    int thread_count;
    pthread_mutex_t lock;
    pthread_cond_t work_added, work_done;
    Slot slots[WINDOW];
    long reported, taken, submitted;
    bool closing, stopped;
};

static int debugged_host = -1;

void lanes_debug_host(int host) {
    debugged_host = host;
}

static void run_slot(const Lanes *lanes, Link *links, Slot *slot) {
    Case *test = &slot->test;
    if (journal_recall(test))
        return;
    for (int i = 0; i < test->row_count; i++) {
        row_begin(test, &test->rows[i]);
        if (test->rows[i].absence)
            row_set_status(test, &test->rows[i], STATUS_SKIPPED, test->rows[i].absence);
    }
    if (debugged_host >= 0) {
        link_stop(&links[debugged_host]);
        links[debugged_host].debugged = true;
    }
    lanes->run_case(links, test);
    report_journal(test);
}

static void *run_lane(void *argument) {
    Lanes *lanes = argument;
    Link links[MAX_HOSTS];
    for (int i = 0; i < hosts.total; i++)
        links[i] = (Link){&hosts.all[i]};
    pthread_mutex_lock(&lanes->lock);
    while (lanes->taken < lanes->submitted || !lanes->closing) {
        if (lanes->taken == lanes->submitted) {
            pthread_cond_wait(&lanes->work_added, &lanes->lock);
            continue;
        }
        Slot *slot = &lanes->slots[lanes->taken++ % WINDOW];
        const bool wanted = !lanes->stopped;
        pthread_mutex_unlock(&lanes->lock);
        if (wanted)
            run_slot(lanes, links, slot);
        pthread_mutex_lock(&lanes->lock);
        slot->done = true;
        pthread_cond_signal(&lanes->work_done);
    }
    pthread_mutex_unlock(&lanes->lock);
    bool clean = true;
    for (int i = 0; i < hosts.total; i++)
        clean &= link_close(&links[i]);
    return clean ? NULL : lanes;
}

Lanes *lanes_start(int count, void (*run_case)(Link *links, Case *test)) {
    Lanes *lanes = allocate(1, sizeof *lanes);
    lanes->run_case = run_case;
    pthread_mutex_init(&lanes->lock, NULL);
    pthread_cond_init(&lanes->work_added, NULL);
    pthread_cond_init(&lanes->work_done, NULL);
    lanes->thread_count = count > 1 ? count : 0;
    lanes->threads = allocate((size_t)count, sizeof *lanes->threads);
    for (int i = 0; i < lanes->thread_count; i++)
        if (pthread_create(&lanes->threads[i], NULL, run_lane, lanes) != 0)
            die("cannot start %d jobs", count);
    return lanes;
}

// Reports the cases that are done, and waits until at most `pending` are left. Holds the lock.
static void report_done(Lanes *lanes, long pending) {
    while (lanes->reported < lanes->submitted) {
        Slot *slot = &lanes->slots[lanes->reported % WINDOW];
        if (!slot->done && lanes->submitted - lanes->reported <= pending)
            return;
        if (!slot->done) {
            pthread_cond_wait(&lanes->work_done, &lanes->lock);
            continue;
        }
        const bool wanted = !lanes->stopped;
        pthread_mutex_unlock(&lanes->lock);
        const bool failed = wanted && !report_case(&slot->test);
        for (int i = 0; i < slot->test.row_count; i++)
            json_decref(slot->test.rows[i].result);
        free(slot->test.rows);
        pthread_mutex_lock(&lanes->lock);
        lanes->stopped |= failed && settings.stop_on_error;
        lanes->reported++;
    }
}

bool lanes_submit(void *context, const Case *test) {
    Lanes *lanes = context;
    Slot *slot = &lanes->slots[lanes->submitted % WINDOW];
    *slot = (Slot){*test, .done = lanes->thread_count == 0};
    slot->test.rows = duplicate(test->rows, (size_t)test->row_count * sizeof *test->rows);
    if (lanes->thread_count == 0) {
        report_progress(test);
        run_slot(lanes, hosts.links, slot);
    }
    pthread_mutex_lock(&lanes->lock);
    lanes->submitted++;
    pthread_cond_signal(&lanes->work_added);
    report_done(lanes, WINDOW - 1);
    const bool going = !lanes->stopped;
    pthread_mutex_unlock(&lanes->lock);
    return going;
}

bool lanes_finish(Lanes *lanes) {
    pthread_mutex_lock(&lanes->lock);
    lanes->closing = true;
    pthread_cond_broadcast(&lanes->work_added);
    report_done(lanes, 0);
    pthread_mutex_unlock(&lanes->lock);
    bool clean = true;
    for (int i = 0; i < lanes->thread_count; i++) {
        void *trouble = NULL;
        pthread_join(lanes->threads[i], &trouble);
        clean &= !trouble;
    }
    free(lanes->threads);
    free(lanes);
    return clean;
}
