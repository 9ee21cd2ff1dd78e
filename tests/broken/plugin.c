// Floor kernels whose faults need `prepare`, scratch memory or threads.
#include "reference/floor.h"

#include <assay/assay.h>

#include <fenv.h>
#include <math.h>
#include <sched.h>
#include <string.h>

#include "bugs.h"

static void prepare(AssayCall *call) {
    const Floor *op = call->args;
    call->state = assay_scratch(call, (size_t)call->threads * assay_row_bytes(&op->src));
}

// Each row passes through the thread's part of the scratch memory.
static void floor_rows(const AssayCall *call, AssayRange rows) {
    const Floor *op = call->args;
    const int width = op->shape.width;
    float *staged = (float *)call->state + (BUG == SHARED_SCRATCH ? 0 : rows.thread * width);
    for (int row = rows.first; row < rows.end; row++) {
        const float *src = assay_row(&op->src, row);
        if (BUG != ZERO_SCRATCH || row > rows.first)
            memset(staged, 0, assay_row_bytes(&op->src));
        for (int x = 0; x < width; x++)
            staged[x] += floorf(src[x]);
        if (BUG == SHARED_SCRATCH)
            sched_yield(); // so that threads overlap even on one core
        if (BUG == SHORT_SCRATCH)
            staged[call->threads * width] = 0;
        memcpy(assay_row(&op->dst, row), staged, assay_row_bytes(&op->dst));
    }
    // No result depends on this, so only ThreadSanitizer can see it.
    static volatile int rows_done;
    if (BUG == SILENT_RACE)
        rows_done += rows.end - rows.first;
}

static void run(const AssayCall *call) {
    const Floor *op = call->args;
    if (BUG == REFUSAL && op->shape.width > 256)
        assay_fail(call, "the library returned an error");
    if (BUG == ROUNDING_MODE)
        fesetround(FE_DOWNWARD);
    assay_parallel(call, assay_rows(op->shape), floor_rows);
}

static void keep_input(AssayCall *call) {
    const Floor *op = call->args;
    Floor *copy = call->state = assay_keep(call, sizeof *copy);
    *copy = *op;
    if (BUG == STALE) {
        copy->src.data = assay_keep(call, assay_bytes(&op->src));
        memcpy(copy->src.data, op->src.data, assay_bytes(&op->src));
    }
}

static void run_on_kept_input(const AssayCall *call) {
    const Floor *op = call->state;
    for (size_t i = 0; i < assay_elements(op->shape); i++)
        ((float *)op->dst.data)[i] = floorf(((const float *)op->src.data)[i]);
}

// Launches the bundled source.
static void launch_floor(AssayCall *call, const AssayTensor *dst, const AssayTensor *src,
                         int count) {
    const AssayShape row = {count, 1, 1, 1};
    AssayLaunch launch = {.source = "floor",
                          .entry = "floor_rows",
                          .args = {assay_output("dst", dst), assay_input("src", src)}};
    if (BUG == REFUSAL) {
        launch.args[2] = assay_shape("shape", row);
        launch.local[0] = 2 * assay_gpu_info(call).max_group;
        assay_gpu_launch(call, &launch);
    } else {
        assay_gpu_launch_rows(call, &launch, row, 4);
    }
}

static void plan(AssayCall *call) {
    const Floor *op = call->args;
    const int count = (int)assay_elements(op->shape);
    const AssayShape room = {BUG == SHORT_SCRATCH ? assay_max(count - 1, 1) : count, 1, 1, 1};
    const AssayTensor *staged = assay_gpu_scratch(call, op->type, room);
    const AssayTensor *src =
        BUG == STALE ? assay_gpu_keep(call, op->type, op->shape, op->src.data) : &op->src;
    launch_floor(call, staged, src, count);
    launch_floor(call, &op->dst, staged, count);
}

#define F32_ONLY .supports = "DataType == F32"

ASSAY_KERNELS({"Floor", "CPU", "staged", prepare, run, F32_ONLY},
              {"Floor", "CPU", "flat", keep_input, run_on_kept_input, F32_ONLY,
               .dense = BUG != STRIDE},
              {"Floor", "GPU", "flat", plan, F32_ONLY, .dense = true})
