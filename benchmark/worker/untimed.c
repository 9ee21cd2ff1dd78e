#include "benchmark/worker/untimed.h"

#include "worker/problem.h"

// An output that is in place lies in the buffer of its input.
static const Buffer *buffer_to_watch(const Testbed *testbed, int index, AssayRole role) {
    if (!instance_has(testbed->instance, index, role) || testbed->tensors[index].constant)
        return NULL;
    const bool is_in_place = role == ASSAY_OUTPUT && testbed->partner[index] >= 0;
    return testbed->placements[is_in_place ? testbed->partner[index] : index].buffer;
}

static void watch(const Testbed *testbed, AssayRole role) {
    for (int i = 0; i < testbed->instance->tensor_count; i++)
        if (buffer_to_watch(testbed, i, role))
            buffer_watch(buffer_to_watch(testbed, i, role));
}

static uint32_t end_watch(const Testbed *testbed, AssayRole role) {
    uint32_t touched = 0;
    for (int i = 0; i < testbed->instance->tensor_count; i++) {
        const Buffer *buffer = buffer_to_watch(testbed, i, role);
        if (buffer && buffer_was_touched(buffer))
            touched |= 1U << i;
    }
    return touched;
}

static uint32_t touched_by(const Testbed *testbed, void (*step)(const AssayCall *call),
                           AssayRole role) {
    if (!step)
        return 0;
    watch(testbed, role);
    step(&testbed->call->base);
    return end_watch(testbed, role);
}

uint32_t untimed_watch_prepare(Testbed *testbed, const DataSet *set) {
    testbed_write(testbed, set, (Poisons){0});
    if (problem_pending())
        return 0;
    watch(testbed, ASSAY_INPUT);
    testbed_prepare(testbed);
    return end_watch(testbed, ASSAY_INPUT);
}

void untimed_find(const Testbed *testbed, uint32_t prepared, uint32_t untimed[UNTIMED_COUNT]) {
    const AssayKernel *row = &testbed->kernel->row;
    untimed[UNTIMED_COPY_OUT] = touched_by(testbed, row->copy_out, ASSAY_OUTPUT);
    untimed[UNTIMED_COPY_IN] = touched_by(testbed, row->copy_in, ASSAY_INPUT);
    // Preparing a call ends with its `copy_in`.
    untimed[UNTIMED_PREPARE] = prepared & ~untimed[UNTIMED_COPY_IN];
    untimed[UNTIMED_INIT] = 0;
    for (int i = 0; i < testbed->instance->tensor_count; i++)
        if (testbed_consumes_tensor(testbed, i) && testbed->partner[i] < 0)
            untimed[UNTIMED_INIT] |= 1U << i;
}
