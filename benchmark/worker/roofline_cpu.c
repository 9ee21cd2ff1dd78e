#include "benchmark/worker/roofline.h"

#include "core/backend.h"
#include "core/base.h"
#include "worker/notices.h"
#include "worker/problem.h"
#include "worker/threads.h"

#include <math.h>
#include <string.h>

// A limit is the best result ever seen, so many short tries are better than a few long ones.
enum {
    PASSES = 3,
    MULTIPLY_TRIES = 20,
    MULTIPLY_ROUNDS = 100000,
    STREAM_BYTES = 16 << 20,
    LARGEST_SET = 256 << 20
};

typedef struct {
    const PeakLoops *loops;
    Stream stream;
    char *memory;
    size_t share; // bytes for each thread
    int64_t rounds;
    double *flops; // of one thread
} Work;

static const PeakLoops *loops_by_rank[MAX_BACKENDS];

void roofline_register_loops(const char *backend, const PeakLoops *loops) {
    loops_by_rank[backend_rank(backend)] = loops;
}

const PeakLoops *roofline_loops(void) {
    for (int rank = MAX_BACKENDS - 1; rank >= 0; rank--)
        if (loops_by_rank[rank] && assay_cpu_has(BACKENDS[rank].features))
            return loops_by_rank[rank];
    return NULL;
}

static void multiply_task(const void *context, AssayRange range) {
    const Work *work = context;
    const double flops = work->loops->multiply(MULTIPLY_ROUNDS);
    if (range.thread == 0)
        *work->flops = flops;
}

static void stream_task(const void *context, AssayRange range) {
    const Work *work = context;
    work->loops->stream(work->stream, work->memory + (size_t)range.thread * work->share,
                        work->share, work->rounds);
}

static double time_task(int threads, AssayContextTask *task, const Work *work) {
    notice_alive();
    const int64_t start = clock_ns();
    threads_run(threads, task, work);
    return (double)(clock_ns() - start);
}

static void measure_streams(int threads, Work *work, Roofline *roofline) {
    roofline->count = 0;
    for (size_t set = FIRST_WORKING_SET; set <= LARGEST_SET; set *= 2) {
        double *best = &roofline->gbps[roofline->count++];
        work->share = set / (size_t)threads / 1024 * 1024;
        work->rounds = assay_max((int)(STREAM_BYTES * (size_t)threads / set), 1);
        const double bytes = (double)work->share * threads * (double)work->rounds;
        for (work->stream = 0; work->stream < STREAM_COUNT; work->stream++)
            for (int try = 0; try < 1 + (set < LARGEST_SET / 2); try++)
                *best = fmax(*best, bytes / time_task(threads, stream_task, work));
    }
}

Roofline roofline_of_cpu(int threads) {
    Roofline roofline = {0};
    double flops = 0;
    Work work = {.loops = roofline_loops(), .flops = &flops};
    if (!work.loops)
        problem_report(STATUS_SKIPPED, "this CPU has none of the instruction sets that are built");
    Buffer *buffer =
        work.loops ? buffer_acquire(NULL, LARGEST_SET, 0, "the roofline's memory") : NULL;
    if (!buffer)
        return roofline;
    work.memory = memset(buffer->start, 0, LARGEST_SET);
    threads_spin(true);
    for (int pass = 0; pass < PASSES; pass++) {
        for (int try = 0; try < MULTIPLY_TRIES; try++) {
            const double elapsed = time_task(threads, multiply_task, &work);
            roofline.gflops = fmax(roofline.gflops, flops * threads / elapsed);
        }
        measure_streams(threads, &work, &roofline);
    }
    threads_spin(false);
    buffer_release(buffer);
    return roofline;
}
