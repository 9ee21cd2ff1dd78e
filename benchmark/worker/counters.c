#include "benchmark/worker/counters.h"

#include "benchmark/worker/topology.h"

#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

// As the kernel lays it out.
typedef struct {
    int64_t count, ns_enabled, ns_running;
} Reading;

typedef struct {
    int descriptor;
    Reading at_start;
} Counter;

static Counter cycle_counter = {-1}, instruction_counter = {-1};

static void reopen(Counter *counter, uint32_t type, uint64_t event) {
    struct perf_event_attr wanted = {.type = type,
                                     .size = sizeof wanted,
                                     .config = event,
                                     .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                    PERF_FORMAT_TOTAL_TIME_RUNNING,
                                     .pinned = true,
                                     .exclude_kernel = true,
                                     .exclude_hv = true};
    if (counter->descriptor >= 0)
        close(counter->descriptor);
    counter->descriptor =
        (int)syscall(SYS_perf_event_open, &wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static void follow_core(int core) {
    static struct {
        CoreEvents events;
        bool is_known;
    } cores[CPU_SETSIZE];
    static const CoreEvents *opened;
    if (!cores[core].is_known)
        cores[core].events = core_events("/sys", core);
    cores[core].is_known = true;
    if (opened && opened->type == cores[core].events.type)
        return;
    opened = &cores[core].events;
    reopen(&cycle_counter, opened->type, opened->cycles);
    reopen(&instruction_counter, opened->type, opened->instructions);
}

static Reading read_counter(const Counter *counter) {
    Reading reading;
    const bool is_read = read(counter->descriptor, &reading, sizeof reading) == sizeof reading;
    return is_read ? reading : (Reading){-1};
}

// A counter stands still while the thread is on another type of core, and some hypervisors offer
// one that never moves.
static int64_t stop(const Counter *counter) {
    const Reading start = counter->at_start;
    const Reading end = read_counter(counter);
    const bool is_whole = end.ns_running - start.ns_running == end.ns_enabled - start.ns_enabled;
    return start.count >= 0 && end.count > start.count && is_whole ? end.count - start.count : -1;
}

void counters_start(void) {
    const int core = sched_getcpu();
    follow_core(core >= 0 && core < CPU_SETSIZE ? core : 0);
    cycle_counter.at_start = read_counter(&cycle_counter);
    instruction_counter.at_start = read_counter(&instruction_counter);
}

void counters_stop(int64_t *cycles, int64_t *instructions) {
    *instructions = stop(&instruction_counter);
    *cycles = stop(&cycle_counter);
}
