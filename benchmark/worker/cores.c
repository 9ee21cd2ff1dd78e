#include "benchmark/worker/cores.h"

#include "benchmark/requests.h"
#include "benchmark/worker/topology.h"
#include "core/base.h"
#include "worker/arch/arch.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHAIN_ROUNDS = 4000, CHAIN_TRIES = 4 };

static cpu_set_t outside_core;
static bool inside_core;

char *handle_pin(Wire *request, Wire *reply) {
    (void)reply;
    const int threads = wire_get_int(request);
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int core; (core = wire_get_int(request)) >= 0;)
        CPU_SET(core, &cores);
    if (CPU_COUNT(&cores) == 0 && sched_getaffinity(0, sizeof cores, &cores) == 0)
        keep_fastest_cores("/sys", &cores, threads);
    cpu_set_t granted;
    CPU_ZERO(&granted);
    if (sched_setaffinity(0, sizeof cores, &cores) == 0)
        sched_getaffinity(0, sizeof granted, &granted);
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &cores) && !CPU_ISSET(core, &granted))
            return text_format("the worker may not use core %d", core);
    return NULL;
}

void core_enter(int core) {
    if (core == ANY_CORE || sched_getaffinity(0, sizeof outside_core, &outside_core) != 0)
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    inside_core = sched_setaffinity(0, sizeof one, &one) == 0;
}

// Threads that start later take the mask of the one that starts them.
void core_leave(void) {
    if (inside_core)
        sched_setaffinity(0, sizeof outside_core, &outside_core);
    inside_core = false;
}

// A chain of additions runs at one to a cycle on every core, and works where cpufreq is hidden.
static double measure_mhz(void) {
    int64_t fastest = INT64_MAX;
    for (int try = 0; try < CHAIN_TRIES; try++) {
        const int64_t start = clock_ns();
        arch_add_in_a_chain(CHAIN_ROUNDS);
        const int64_t elapsed = clock_ns() - start;
        fastest = elapsed < fastest ? elapsed : fastest;
    }
    return 1e3 * ADDITIONS_IN_A_ROUND * CHAIN_ROUNDS / fmax((double)fastest, 1);
}

char *handle_core(Wire *request, Wire *reply) {
    core_enter(wire_get_int(request));
    const int core = sched_getcpu();
    CoreState state = {measure_mhz(),
                       core_number("/sys", core, "thermal_throttle/core_throttle_count")};
    core_leave();
    char *governor = core_file("/sys", core, "cpufreq/scaling_governor");
    snprintf(state.governor, sizeof state.governor, "%s", governor ? governor : "unknown");
    free(governor);
    WIRE(reply, state);
    return NULL;
}
