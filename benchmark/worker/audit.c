#include "benchmark/worker/audit.h"

#include "core/base.h"
#include "validation/worker/late_writes.h"
#include "validation/worker/survey.h"
#include "worker/problem.h"

#include <stdlib.h>

// Rivals share their inputs, so one may fail for what another did to them. After that has happened
// once, the inputs are checked after every sample, which shows who it was.
static bool watches_inputs;

void audit_reset(void) {
    watches_inputs = false;
}

// Writes the data anew if it is not.
static bool inputs_are_intact(Rig *rig, const DataSet *set) {
    char *damage = NULL;
    rig_check_inputs(rig, set);
    if (problem_take(&damage) == STATUS_PASSED)
        return true;
    rig_load(rig, set, (Poisons){0});
    if (watches_inputs)
        problem_report(STATUS_FAILED, "%s\nseen while it was timed", damage);
    watches_inputs = true;
    free(damage);
    return false;
}

DataSet *audit_data(Study *study, const Slot *slot, Fill fill) {
    DataSet *set = study_inputs(study, fill);
    if (slot->is_checked)
        answers_compute(&study->instance, set, rig_tolerance(slot->rig).model);
    return set;
}

void audit_switch_inputs(const Study *study, const Slot *slot, const DataSet *set) {
    for (int i = 0; i < study->instance.tensor_count; i++) {
        AssayPoint places[RETOUCHES];
        for (int left = study_retouches(study, i, places); left-- > 0;)
            placement_set(&slot->rig->placements[i], places[left],
                          assay_address(&set->tensors[i], places[left]));
    }
}

void audit_spoil(const Slot *slot, const DataSet *set) {
    if (slot->is_checked)
        rig_spoil_outputs(slot->rig, set, set->seed + (uint64_t)slot->samples);
}

static void report_wrong(const Rig *rig, const DataSet *set, int index) {
    char *summary = text_format("%s differs", rig->instance->op->tensors[index].name);
    if (instance_has_plain_output(rig->instance, index)) {
        const Survey survey = survey_output(rig, set, index, POISON_NAN);
        free(summary);
        summary = survey_summary(&survey);
    }
    problem_report(STATUS_FAILED,
                   "is wrong while it is timed\n%s\nseen in calls that follow one another, after a "
                   "few inputs were changed and a few outputs spoiled",
                   summary);
    free(summary);
}

void audit_outputs(Study *study, Slot *slot, Fill fill) {
    Rig *rig = slot->rig;
    if (!slot->is_checked || problem_pending())
        return;
    const Glance glance = glance_at_outputs(rig);
    if (rig->call->has_copies)
        call_carry_out(rig->call);
    rig_download_outputs(rig);
    // A kernel nearly always repeats itself to the bit, and a hash is far quicker than the bounds.
    const uint64_t hash = rig_hash_outputs(rig);
    uint64_t *right_hash = &slot->right_hashes[fill == FILL_RETOUCHED];
    const DataSet *set = audit_data(study, slot, fill);
    if ((!rig->call->has_copies && report_change_since(rig, &glance)) ||
        (watches_inputs && !inputs_are_intact(rig, set)) || hash == *right_hash)
        return;
    const Outcome outcome = rig_compare(rig, set);
    if (outcome.status == STATUS_PASSED)
        *right_hash = hash;
    else if (!report_if_finished_late(rig, set) && inputs_are_intact(rig, set))
        report_wrong(rig, set, outcome.tensor);
}
