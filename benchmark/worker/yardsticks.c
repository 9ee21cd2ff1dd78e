// Whatever slows a kernel should slow one of these as much: a neighbour on the core, a lower clock,
// a share of the caches lost, or time given to another process. A change to one of these loops
// needs a new name in results, since they are compared between releases.
#include "benchmark/worker/yardsticks.h"

#include "benchmark/worker/clocks.h"
#include "benchmark/worker/cores.h"
#include "benchmark/worker/roofline.h"
#include "core/base.h"
#include "worker/device/devices.h"
#include "worker/problem.h"
#include "worker/threads.h"

#include <stdlib.h>

enum {
    LEAST_NS = 200000,
    MOST_NS = 30000000, // several of the scheduler's time slices
    ROUNDS = 20000,
    CHAINS = 6,
    LEAST_BYTES = 16 << 10,
    MOST_BYTES = 64 << 20,
    LEAST_STREAMED = 2 << 20,
    DEVICE_CALLS = 16,
};

typedef struct {
    const PeakLoops *loops;
    char *memory;
    size_t share; // bytes for each thread
} Work;

// Independent chains fill the core's slots for instructions, which a sibling thread competes for.
static void scalar_task(const void *context, AssayRange range) {
    (void)context;
    uint64_t chains[CHAINS] = {(uint64_t)range.thread};
    for (uint64_t round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 24
        for (int i = 0; i < 4 * CHAINS; i++) {
            uint64_t sum = chains[i % CHAINS] + round;
            __asm__ volatile("" : "+r"(sum));
            chains[i % CHAINS] = sum;
        }
    }
}

static void vector_task(const void *context, AssayRange range) {
    (void)range;
    ((const Work *)context)->loops->multiply(ROUNDS);
}

static void memory_task(const void *context, AssayRange range) {
    const Work *work = context;
    work->loops->stream(STREAM_COPY, work->memory + (size_t)range.thread * work->share, work->share,
                        (int64_t)(LEAST_STREAMED / work->share) + 1);
}

// The first round is not timed, since it wakes the units and fills the caches.
static double time_rounds(int threads, AssayContextTask *task, const Work *work, int64_t span) {
    threads_run(threads, task, work);
    const int64_t start = clock_ns();
    int rounds = 0;
    int64_t elapsed = 0;
    for (; elapsed < span; rounds++) {
        threads_run(threads, task, work);
        elapsed = clock_ns() - start;
    }
    return (double)elapsed / rounds;
}

// A power of two, so that a small change in how an operator counts its bytes changes nothing.
static size_t working_set(const YardstickOrder *order) {
    size_t bytes = LEAST_BYTES;
    while (bytes < MOST_BYTES && (int64_t)bytes < order->bytes)
        bytes *= 2;
    return bytes;
}

static YardstickTimes time_host(const YardstickOrder *order) {
    const int threads = order->threads;
    const size_t bytes = working_set(order);
    Work work = {roofline_loops(), .share = (bytes / (size_t)threads + 1023) / 1024 * 1024};
    Buffer *buffer =
        work.loops ? buffer_acquire(NULL, work.share * (size_t)threads, 0, "a yardstick") : NULL;
    YardstickTimes times = {0};
    core_enter(threads == 1 ? order->core : ANY_CORE);
    threads_spin(true);
    // A sample that outlasts a time slice loses time to other processes, so this one lasts as long.
    const int64_t span = order->nanoseconds < MOST_NS ? order->nanoseconds : MOST_NS;
    times.of[YARDSTICK_SCALAR] = time_rounds(threads, scalar_task, &work, LEAST_NS + span);
    if (buffer) {
        work.memory = buffer->start;
        times.of[YARDSTICK_VECTOR] = time_rounds(threads, vector_task, &work, LEAST_NS);
        work.loops->stream(STREAM_WRITE, work.memory, work.share * (size_t)threads, 1);
        times.of[YARDSTICK_MEMORY] = time_rounds(threads, memory_task, &work, LEAST_NS);
        buffer_release(buffer);
    }
    threads_spin(false);
    core_leave();
    return times;
}

static YardstickTimes time_device(Device *device, const YardstickOrder *order) {
    Call *call = stream_call(device, STREAM_COPY, working_set(order));
    Sample sample = {0};
    const int64_t calls = device->info.is_software ? 1 : DEVICE_CALLS;
    for (int try = 0; try < 2 && !problem_pending(); try++)
        time_calls(call, calls, &sample);
    call_free(call);
    YardstickTimes times = {0};
    const int64_t elapsed = sample_timer_agrees(&sample) ? sample.device_time : sample.host_time;
    times.of[YARDSTICK_DEVICE] = (double)elapsed / (double)calls;
    return times;
}

char *handle_yardsticks(Wire *request, Wire *reply) {
    const char *absence;
    Device *device = device_get(wire_get_text(request), &absence);
    YardstickOrder order;
    WIRE(request, order);
    YardstickTimes times = device ? time_device(device, &order) : time_host(&order);
    // No kernel is to blame, and the results will show that the drift is not known.
    char *message = NULL;
    if (problem_take(&message) != STATUS_PASSED)
        times = (YardstickTimes){0};
    free(message);
    WIRE(reply, times);
    return NULL;
}
