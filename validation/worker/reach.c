#include "validation/worker/reach.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/worker/checked_run.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_REACH = 1 << 20 };

static char *describe_reach(const Failure *failure, int index, const char *verb, size_t distance,
                            bool past_end) {
    const int size = assay_types[failure->testbed->tensors[index].type].size;
    const int bytes = assay_round_up((int)distance, size);
    return text_format("%s %d byte%s %s of %s", verb, bytes, bytes == 1 ? "" : "s",
                       past_end ? "past the end" : "before the start",
                       failure->testbed->instance->op->tensors[index].name);
}

// Returns the name of the memory that the kernel left, in the direction of the layout; or NULL.
static const char *stray_access_with(const Failure *failure, Layout layout, bool *wrote) {
    Setting setting = failure->testbed->setting;
    setting.layout = layout;
    Testbed *testbed =
        testbed_create(failure->testbed->kernel, failure->testbed->instance, setting);
    testbed_load(testbed, failure->set, failure->poisons);
    const Outcome outcome = testbed_run(testbed, failure->set);
    const StrayAccess stray_access = outcome.stray_access;
    const bool left =
        stray_access.buffer && stray_access.past_end == (layout.kind == LAYOUT_AT_END);
    const char *name = left ? stray_access.buffer->name : NULL;
    *wrote = left ? stray_access.wrote : *wrote;
    free(outcome.message);
    testbed_free(testbed);
    return name;
}

// A fault gives only the page. Moving the tensors away from it until the faults stop gives the
// distance.
static char *measure_stray_access(const Failure *failure, LayoutKind side) {
    bool wrote = false;
    const char *name = stray_access_with(failure, (Layout){side}, &wrote);
    if (!name)
        return NULL;
    size_t too_near = 0;
    size_t far_enough = 0;
    while (too_near < MAX_REACH && far_enough != too_near + 1) {
        const size_t shift = far_enough ? (too_near + far_enough) / 2 : 2 * too_near + 1;
        const char *still = stray_access_with(failure, (Layout){side, shift}, &wrote);
        *(still ? &too_near : &far_enough) = shift;
        name = still ? still : name;
    }
    // Tensors move by whole elements, so a shift of 1 byte may have been one of 4.
    const Instance *instance = failure->testbed->instance;
    const int index = operator_find_tensor(instance->op, name);
    if (index < 0 || !far_enough)
        return NULL;
    const int allowed = assay_max(failure->testbed->kernel->row.overread,
                                  (int)failure->testbed->placements[index].overwrite);
    const int declared = side == LAYOUT_AT_END ? allowed : 0;
    return describe_reach(failure, index, wrote ? "writes" : "reads", far_enough + (size_t)declared,
                          side == LAYOUT_AT_END);
}

char *reach_by_faults(const Failure *failure) {
    if (failure->testbed->device)
        return NULL;
    char *text = measure_stray_access(failure, LAYOUT_AT_END);
    return text ? text : measure_stray_access(failure, LAYOUT_AT_START);
}

// The canaries on one side of an input.
typedef struct {
    const Placement *placement;
    char *start;
    size_t size;
    bool past_end;
} Margin;

static Margin find_margin(const Placement *placement, bool past_end) {
    char *first = placement->tensor.data;
    char *end = first + tensor_span(&placement->tensor);
    return past_end ? (Margin){placement, end, (size_t)(placement->window_end - end), true}
                    : (Margin){placement, placement->window, (size_t)(first - placement->window)};
}

// The outputs' hash when all padding is zero, but for the margin beyond its `spared` nearest bytes.
static uint64_t result_with_poison(const Failure *failure, const Margin *margin, size_t spared) {
    Testbed *testbed = failure->testbed;
    const Poisons usual = failure->poisons;
    testbed_load(testbed, failure->set,
                 (Poisons){usual.output, usual.scratch, POISON_ZERO, usual.machine});
    memset(margin->start + (margin->past_end ? spared : 0),
           poison_byte(usual.padding, margin->placement->tensor.type), margin->size - spared);
    placement_upload(margin->placement);
    // The run sees changed canaries, reports them and stops early, so the outputs are fetched here.
    free(testbed_run(testbed, failure->set).message);
    testbed_download_outputs(testbed);
    return testbed_hash_outputs(testbed);
}

static char *measure_margin(const Failure *failure, int index, bool past_end) {
    const Margin margin = find_margin(&failure->testbed->placements[index], past_end);
    const uint64_t unpoisoned = result_with_poison(failure, &margin, margin.size);
    if (result_with_poison(failure, &margin, 0) == unpoisoned)
        return NULL;
    size_t too_near = 0;
    size_t far_enough = margin.size;
    while (far_enough > too_near + 1) {
        const size_t spared = (too_near + far_enough) / 2;
        const bool felt = result_with_poison(failure, &margin, spared) != unpoisoned;
        *(felt ? &too_near : &far_enough) = spared;
    }
    return describe_reach(failure, index, far_enough < margin.size ? "reads" : "reads at least",
                          far_enough, past_end);
}

char *reach_by_poison(const Failure *failure) {
    const Instance *instance = failure->testbed->instance;
    char *text = NULL;
    for (int i = 0; i < 2 * instance->tensor_count && !text; i++)
        if (instance_has(instance, i / 2, ASSAY_INPUT))
            text = measure_margin(failure, i / 2, i % 2 == 0);
    return text;
}
