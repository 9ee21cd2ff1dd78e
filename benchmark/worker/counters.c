#include "benchmark/worker/counters.h"

#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    uint64_t event;
    int descriptor;
    int64_t at_start;
} Counter;

static Counter counters[] = {{PERF_COUNT_HW_CPU_CYCLES}, {PERF_COUNT_HW_INSTRUCTIONS}};

static int64_t read_counter(const Counter *counter) {
    int64_t count;
    return read(counter->descriptor, &count, sizeof count) == sizeof count ? count : -1;
}

static void start(Counter *counter) {
    if (counter->descriptor == 0) {
        struct perf_event_attr wanted = {.type = PERF_TYPE_HARDWARE,
                                         .size = sizeof wanted,
                                         .config = counter->event,
                                         .pinned = true,
                                         .exclude_kernel = true,
                                         .exclude_hv = true};
        counter->descriptor =
            (int)syscall(SYS_perf_event_open, &wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    }
    counter->at_start = read_counter(counter);
}

// Some hypervisors offer a counter that never moves.
static int64_t stop(const Counter *counter) {
    const int64_t count = read_counter(counter);
    return counter->at_start >= 0 && count > counter->at_start ? count - counter->at_start : -1;
}

void counters_start(void) {
    start(&counters[0]);
    start(&counters[1]);
}

void counters_stop(int64_t *cycles, int64_t *instructions) {
    *instructions = stop(&counters[1]);
    *cycles = stop(&counters[0]);
}
