// A plug-in of kernels whose true speeds, relative to one another, are known.
#include "benchmark/accuracy/probe.h"
#include "reference/copy.h"

#include <assay/assay.h>

#ifndef EXTRA_PASSES
#define EXTRA_PASSES 0
#endif

static void run_passes(const AssayCall *call, int passes) {
    const Copy *op = call->args;
    probe(op->dst.data, op->src.data, (int)assay_elements(op->shape), passes);
}

static void run_usual(const AssayCall *call) {
    run_passes(call, USUAL_PASSES + EXTRA_PASSES);
}

static void run_slower(const AssayCall *call) {
    run_passes(call, USUAL_PASSES + 2);
}

// It passes validation because its output starts as the answer.
static void run_empty(const AssayCall *call) {
    (void)call;
}

#define PROBE .supports = "DataType == U32", .dense = true

ASSAY_KERNELS({"Copy", "CPU", "probe", .run = run_usual, PROBE},
              {"Copy", "CPU", "twin", .run = run_usual, PROBE},
              {"Copy", "CPU", "slower", .run = run_slower, PROBE},
              {"Copy", "CPU", "empty", .run = run_empty, .init = "dst=src"})
