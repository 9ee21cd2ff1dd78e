#include "benchmark/worker/evict.h"

#include "benchmark/worker/clocks.h"
#include "benchmark/worker/roofline.h"
#include "core/backend.h"
#include "core/base.h"
#include "worker/arch/arch.h"

#include <string.h>
#include <unistd.h>

enum {
    LINE = 64,
    LEAST_SWEEP = 32 << 20,
    MOST_SWEEP = 256 << 20,
    GPU_SWEEP = 256 << 20,
    SOFTWARE_SWEEP = 64 << 20
};

static long last_level_bytes(void) {
#if defined(_SC_LEVEL3_CACHE_SIZE)
    return sysconf(_SC_LEVEL3_CACHE_SIZE);
#else
    return 0;
#endif
}

// Sweeping the caches also evicts the memory of other libraries, whose addresses are not known.
static void sweep_host(void) {
    static char *memory;
    static size_t size;
    if (!memory) {
        const long last_level = last_level_bytes();
        size = last_level > MOST_SWEEP / 2    ? MOST_SWEEP
               : last_level > LEAST_SWEEP / 2 ? 2 * (size_t)last_level
                                              : LEAST_SWEEP;
        memory = memset(allocate(size, 1), 1, size);
    }
    for (size_t at = 0; at < size; at += LINE)
        (void)*(volatile const char *)&memory[at];
}

static void evict_host(const Testbed *testbed) {
    sweep_host();
    for (int i = 0; i < testbed->instance->tensor_count; i++)
        arch_flush_from_caches(testbed->placements[i].window, testbed->placements[i].window_end);
    for (int i = 0; i < testbed->call->allocation_count; i++)
        arch_flush_from_caches(testbed->call->allocations[i].data,
                               testbed->call->allocations[i].data +
                                   testbed->call->allocations[i].size);
}

// The sweep only reads, which leaves clean cache lines, so the kernel does not pay to write them
// back.
static void evict_device(Device *device) {
    static Call *sweeps[MAX_BACKENDS];
    Call **sweep = &sweeps[backend_rank(device->backend)];
    if (!*sweep)
        *sweep =
            stream_call(device, STREAM_READ, device->info.is_software ? SOFTWARE_SWEEP : GPU_SWEEP);
    time_calls(*sweep, 1, &(Sample){0});
}

void evict_caches(const Testbed *testbed) {
    if (!testbed->device || testbed->call->has_host_steps)
        evict_host(testbed);
    if (testbed->device)
        evict_device(testbed->device);
}
