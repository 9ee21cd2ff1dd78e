#include "benchmark/worker/clocks.h"

#include "benchmark/counting/counting.h"
#include "benchmark/worker/census.h"
#include "core/base.h"
#include "worker/device/compile_watch.h"
#include "worker/kernel_threads.h"

#include <alloca.h>
#include <stdio.h>
#include <unistd.h>

static void note_stamps(const Call *call, const Stamp *stamps, int count, Sample *sample) {
    if (count == 0)
        return;
    sample->device_time = stamps[count - 1].end - stamps[0].start;
    sample->step_count = assay_min(assay_min(count, call->step_count), MAX_STEPS);
    for (int i = 0; i < sample->step_count; i++) {
        const Stamp *stamp = &stamps[count - sample->step_count + i];
        snprintf(sample->steps[i].name, sizeof sample->steps[i].name, "%s", stamp->name);
        sample->steps[i].start = stamp->start;
        sample->steps[i].end = stamp->end;
    }
}

void span_begin(const Call *call, Sample *sample) {
    Device *device = call->device;
    if (device) {
        compile_watch_wait(device);
        device->calls->finish();
        device->setup_ns = 0;
    }
    sample->start = clock_ns();
    if (device)
        device->calls->start_timer();
}

void span_end(const Call *call, Sample *sample) {
    const Device *device = call->device;
    Stamp stamps[MAX_STAMPS];
    const int stamp_count = device ? device->calls->stop_timer(stamps) : 0;
    sample->host_time = clock_ns() - sample->start - (device ? device->setup_ns : 0);
    if (device)
        compile_watch_end();
    note_stamps(call, stamps, stamp_count, sample);
}

void time_calls(const Call *call, int64_t count, Sample *sample) {
    span_begin(call, sample);
    call_repeat(call, count);
    span_end(call, sample);
}

static __attribute__((noinline)) int64_t count_one_call(const Call *call, int *threads) {
    const pid_t caller = gettid();
    await_idle_threads(USUAL_IDLE_WAIT_NS);
    census_begin(call);
    const int64_t first = counting_read(caller);
    call_repeat(call, 0);
    const int64_t second = counting_read(caller);
    call_repeat(call, 1);
    const int64_t third = counting_read(caller);
    const bool is_still_counted = counting_read(caller) > third;
    const Census census = census_end(call);
    *threads = census.threads;
    if (!is_still_counted || !census.is_complete)
        return -1;
    // The first span has the same overhead as the second, but does not run the kernel.
    return third - second - (second - first) + census.others_work;
}

// The work of memset() depends on where an array on the stack lies, and that on the size of the
// environment. So the call always starts at the same place in a page.
int64_t count_instructions(const Call *call, int *threads) {
    enum { PAGE_BYTES = 4096 };
    char *padding = alloca((uintptr_t)__builtin_frame_address(0) % PAGE_BYTES + 1);
    const int64_t count = count_one_call(call, threads);
    __asm__ volatile("" : : "r"(padding));
    return count;
}
