#include "worker/long_work.h"

#include "core/base.h"
#include "worker/cpu.h"
#include "worker/notices.h"
#include "worker/threads.h"

#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { ALONE_NS = 1000000, POLL_NS = 20000000, BATCHES_PER_THREAD = 256 };
static const double FIRST_LINE_SECONDS = 3, LINE_SECONDS = 10;
// A worker that spends this long on one piece stops reporting progress, so that the runner's
// time-out ends it.
static const double HUNG_SECONDS = 900;

typedef struct {
    int64_t count, batch;
    Piece *piece;
    const void *context;
    _Atomic int64_t taken, done;
    sem_t ended; // posted by each thread
} LongWork;

static const char *subject;
static double seconds_waited, next_line = INFINITY;

void long_work_begin_case(const char *op) {
    subject = op;
    seconds_waited = 0;
    next_line = FIRST_LINE_SECONDS;
}

static void *take_batches(void *argument) {
    LongWork *long_work = argument;
    for (int64_t first;
         (first = atomic_fetch_add(&long_work->taken, long_work->batch)) < long_work->count;) {
        for (int64_t i = first; i < first + long_work->batch && i < long_work->count; i++)
            long_work->piece(long_work->context, i);
        long_work->done += long_work->batch;
    }
    sem_post(&long_work->ended);
    return NULL;
}

static void show_progress(const LongWork *long_work) {
    char *line = text_format("%.0f s into the reference for %s", seconds_waited, subject);
    if (long_work->count > 1)
        text_append(&line, "; ", "this set of data is %.0f%% done",
                    fmin(100.0 * (double)long_work->done / (double)long_work->count, 100));
    Wire notice = {.type = NOTICE_PROGRESS};
    wire_put_text(&notice, line);
    notice_send(&notice);
    wire_free(&notice);
    free(line);
    next_line = seconds_waited + LINE_SECONDS;
}

static bool another_has_ended(LongWork *long_work) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + POLL_NS) / 1000000000;
    deadline.tv_nsec = (deadline.tv_nsec + POLL_NS) % 1000000000;
    return sem_timedwait(&long_work->ended, &deadline) == 0;
}

static void run_on_threads(LongWork *long_work, int count) {
    pthread_t threads[MAX_THREADS];
    long_work->batch = long_work->count / ((int64_t)count * BATCHES_PER_THREAD) + 1;
    sem_init(&long_work->ended, 0, 0);
    for (int i = 0; i < count; i++)
        threads[i] = thread_start(take_batches, long_work, count);
    const double waited_before = seconds_waited - clock_seconds();
    double last_advance = seconds_waited;
    for (int64_t ended = 0, done = 0; ended < count;) {
        ended += another_has_ended(long_work);
        seconds_waited = waited_before + clock_seconds();
        if (long_work->done > done)
            last_advance = seconds_waited;
        done = long_work->done;
        if (seconds_waited - last_advance > HUNG_SECONDS)
            continue;
        notice_alive();
        if (seconds_waited > next_line)
            show_progress(long_work);
    }
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    sem_destroy(&long_work->ended);
}

void long_work_share(int64_t count, Piece *piece, const void *context) {
    int64_t done = 0;
    for (const int64_t end = count > 1 ? clock_ns() + ALONE_NS : 0; done < count;) {
        piece(context, done++);
        if (done + 1 < count && clock_ns() > end)
            break;
    }
    if (done == count)
        return;
    const int threads = assay_min(cpu_count(), MAX_THREADS);
    run_on_threads(
        &(LongWork){
            .count = count, .piece = piece, .context = context, .taken = done, .done = done},
        count - done < threads ? (int)(count - done) : threads);
}

void long_work_watch(int64_t count, Piece *piece, const void *context) {
    run_on_threads(&(LongWork){.count = count, .piece = piece, .context = context}, 1);
}

void long_work_count(double seconds) {
    seconds_waited += seconds;
    if (seconds_waited > next_line)
        show_progress(&(LongWork){.count = 1});
}
