#include "worker/device/cuda/clock.h"

#include "worker/device/cuda/context.h"
#include "worker/device/library.h"

#include <stdio.h>
#include <stdlib.h>

// clang-format off
#define NVML_FUNCTIONS(F) \
    F(Init, _v2, void) \
    F(DeviceGetHandleByPciBusId, _v2, const char *bus_id, void **gpu) \
    F(DeviceGetClockInfo, , void *gpu, int clock, unsigned *mhz) \
    F(DeviceGetCurrentClocksThrottleReasons, , void *gpu, unsigned long long *reasons)
// clang-format on
#define NVML_NAME(name, version, ...) "nvml" #name #version,

static struct { NVML_FUNCTIONS(CUDA_POINTER) } nvml;

enum { MULTIPROCESSOR_CLOCK = 1 };

// The other reasons are that it is idle, or that its owner has chosen its speed.
static const struct {
    unsigned bits;
    const char *name;
} REASONS[] = {{0x20 | 0x40, "heat"}, {0x4 | 0x80, "its power limit"}, {0x8, "a hardware brake"}};

// NVML may number the GPUs in another order, so it is asked by the place on the bus.
static void *find_gpu(void) {
    static const char *const NAMES[] = {NVML_FUNCTIONS(NVML_NAME) NULL};
    char *fault = library_load("libnvidia-ml.so.1", NAMES, &nvml);
    char bus_id[WORD_SIZE];
    void *gpu = NULL;
    if (!fault && !nvml.Init() && !cu.DeviceGetPCIBusId(bus_id, sizeof bus_id, cuda.id))
        nvml.DeviceGetHandleByPciBusId(bus_id, &gpu);
    free(fault);
    return gpu;
}

DeviceClock cuda_read_clock(void) {
    static bool was_sought;
    static void *gpu;
    gpu = was_sought ? gpu : find_gpu();
    was_sought = true;
    unsigned mhz = 0;
    unsigned long long reasons = 0;
    if (gpu) {
        nvml.DeviceGetClockInfo(gpu, MULTIPROCESSOR_CLOCK, &mhz);
        nvml.DeviceGetCurrentClocksThrottleReasons(gpu, &reasons);
    }
    DeviceClock clock = {(int)mhz};
    for (int i = ASSAY_COUNT(REASONS) - 1; i >= 0; i--)
        if (reasons & REASONS[i].bits)
            snprintf(clock.slowed_by, sizeof clock.slowed_by, "%s", REASONS[i].name);
    return clock;
}
