// The device lists the candidates, and the host thins them.
#include "kernels/common/thinning.h"
#include "kernels/gpu/list.h"
#include "kernels/gpu/tiles.h"

typedef struct {
    const Thinning *thinning;
    const AssayTensor *candidates;
} State;

static void find_candidates(AssayCall *call, const AssayTensor *list) {
    const HarrisCorners *op = call->args;
    const AssayLaunch launch = {.source = "harris_corners",
                                .entry = "harris_corners",
                                .uses = "list tiles corners sobel_quad",
                                .defines = {TILE_DEFINES(call),
                                            {"RADIUS", op->gradient_size / 2},
                                            {"BLOCK", op->block_size}},
                                .args = {LIST_ARGS(list, &op->count), assay_input("src", &op->src),
                                         gpu_border_arg(op->border),
                                         assay_int("rim", harris_rim(op)),
                                         assay_float("sensitivity", op->sensitivity),
                                         assay_float("factor", (float)harris_factor(op)),
                                         assay_float("threshold", op->threshold)}};
    gpu_list_clear(call, &op->count);
    gpu_tiles_launch(call, launch, op->shape);
}

static void thin(const AssayCall *call) {
    const HarrisCorners *op = call->args;
    const State *state = call->state;
    const Thinning *thinning = state->thinning;
    assay_gpu_transfer(call, &thinning->count, &op->count);
    gpu_list_transfer(call, thinning->corners, *state->candidates, thinning_count(thinning));
    const int kept = thinning_run(thinning, op);
    gpu_list_transfer(call, op->corners, thinning->corners, assay_min(kept, op->capacity));
    assay_gpu_transfer(call, &op->count, &thinning->count);
}

static void plan(AssayCall *call) {
    const HarrisCorners *op = call->args;
    if (!thinning_is_needed(op)) {
        find_candidates(call, &op->corners);
        return;
    }
    State *state = call->state = assay_keep(call, sizeof *state);
    state->thinning = thinning_prepare(call);
    state->candidates = assay_gpu_scratch(call, ASSAY_F32, state->thinning->corners.shape);
    find_candidates(call, state->candidates);
    assay_note(call, "the host fetches the candidates, and thins them by MinDistance");
    assay_gpu_host_step(call, thin);
}

ASSAY_KERNELS({"HarrisCorners", "GPU", "default", .prepare = plan,
               .tile = {INNER_WIDTH, INNER_HEIGHT}})
