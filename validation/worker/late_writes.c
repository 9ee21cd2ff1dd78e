#include "validation/worker/late_writes.h"

#include "core/base.h"
#include "core/tensor.h"
#include "worker/kernel_threads.h"
#include "worker/problem.h"
#include "worker/threads.h"

#include <unistd.h>

enum { GLANCED = 64, BAIT = 0x3C, LEAST_WATCH_NS = 1000000 };

static bool may_write_late(const Testbed *testbed) {
    return testbed->kernel->is_outside && !testbed->device;
}

// The last element comes first, since work tends to reach it last.
Glance glance_at_outputs(const Testbed *testbed) {
    Glance glance = {0};
    for (int i = 0; i < testbed->instance->tensor_count && may_write_late(testbed); i++) {
        const AssayTensor *output = &testbed->tensors[i];
        const size_t count = assay_elements(output->shape);
        const size_t size = (size_t)assay_types[output->type].size;
        for (size_t part = GLANCED; part > 0 && instance_has(testbed->instance, i, ASSAY_OUTPUT);
             part--) {
            const AssayPoint at = shape_point(output->shape, (count * part - 1) / GLANCED);
            glance.of[i] = hash_bytes(glance.of[i], assay_address(output, at), size);
        }
    }
    return glance;
}

// Waits for the late thread first, so that it cannot disturb the next run.
static bool report(void) {
    await_idle_threads(USUAL_IDLE_WAIT_NS);
    problem_report(STATUS_FAILED,
                   "writes its output after it has returned: a thread that it does not wait for");
    return true;
}

bool report_change_since(const Testbed *testbed, const Glance *glance) {
    const Glance now = glance_at_outputs(testbed);
    return memcmp(&now, glance, sizeof now) != 0 && report();
}

bool report_if_finished_late(const Testbed *testbed, const DataSet *set) {
    if (!may_write_late(testbed))
        return false;
    // The thread may have ended by now, so the outputs are compared again even if none is left.
    if (kernels_have_own_threads()) {
        usleep(LEAST_WATCH_NS / 1000); // a thread that naps does not count as running
        await_idle_threads(USUAL_IDLE_WAIT_NS);
    }
    return testbed_compare(testbed, set).status == STATUS_PASSED && report();
}

bool report_if_touched(const Testbed *testbed) {
    for (int i = 0; i < testbed->instance->tensor_count; i++)
        if (instance_has_plain_output(testbed->instance, i))
            tensor_fill_bytes(&testbed->tensors[i], BAIT);
    const uint64_t baited = testbed_hash_outputs(testbed);
    usleep(LEAST_WATCH_NS / 1000);
    await_idle_threads(testbed->phases.first_call);
    return testbed_hash_outputs(testbed) != baited && report();
}
