// Puts a kernel through every trial of one case.
#ifndef ASSAY_VALIDATION_CHECK_H
#define ASSAY_VALIDATION_CHECK_H

#include "validation/requests.h"
#include "validation/worker/rig.h"
#include "validation/worker/study.h"

#define TIES_CAUSE "rounds or compares wrongly at ties"

// Each trial differs from the plain ones in one way, so the first to fail points at the cause.
typedef struct {
    Fill fill;
    const char *context; // for messages
    const char *cause;   // what wrong values here, and in no earlier trial, show
    LayoutKind layout;
    int threads; // 0 for as many as were asked for
    bool in_place;
} Trial;

// A brief check is the one trial with gaps between rows.
Verdict check_kernel(Study *study, const Kernel *kernel, int threads, bool is_brief);

// Runs one trial on a rig, and adds what it shows to the verdict. Returns whether it passed.
bool check_trial(Study *study, Rig *rig, const Trial *trial, Poison poison, Verdict *verdict);

#endif
