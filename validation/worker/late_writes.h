// Finds a kernel whose threads still write its outputs after it has returned.
#ifndef ASSAY_VALIDATION_LATE_WRITES_H
#define ASSAY_VALIDATION_LATE_WRITES_H

#include "validation/worker/testbed.h"

// A hash of a few places in each output, quick enough to take before another thread is done.
typedef struct {
    uint64_t of[ASSAY_MAX_TENSORS];
} Glance;

Glance glance_at_outputs(const Testbed *testbed);

// Each of these reports a problem, and returns true, if it sees a late write.

bool report_change_since(const Testbed *testbed, const Glance *glance);

// For outputs that were wrong: looks again once the kernel's threads rest.
bool report_if_finished_late(const Testbed *testbed, const DataSet *set);

// Overwrites the outputs, and watches them for about as long as a call takes.
bool report_if_touched(const Testbed *testbed);

#endif
