#include "benchmark/worker/audit.h"

#include "core/base.h"
#include "validation/worker/late_writes.h"
#include "validation/worker/survey.h"
#include "worker/problem.h"

#include <stdlib.h>

// Kernels that are timed together share their inputs, so one may fail because another overwrote
// them. Once that has happened, the inputs are checked after every sample, which finds the kernel
// at fault.
static bool watches_inputs;

void audit_reset(void) {
    watches_inputs = false;
}

// Checks that the inputs are intact, and writes them again if they are not.
static bool inputs_are_intact(Testbed *testbed, const DataSet *set) {
    char *damage = NULL;
    testbed_check_inputs(testbed, set);
    if (problem_take(&damage) == STATUS_PASSED)
        return true;
    testbed_load(testbed, set, (Poisons){0});
    if (watches_inputs)
        problem_report(STATUS_FAILED, "%s\nseen while it was timed", damage);
    watches_inputs = true;
    free(damage);
    return false;
}

DataSet *audit_data(TestCase *test_case, const Slot *slot, Fill fill) {
    DataSet *set = test_case_inputs(test_case, fill);
    if (slot->is_checked)
        answers_compute(&test_case->instance, set, testbed_tolerance(slot->testbed).model);
    return set;
}

void audit_switch_inputs(const TestCase *test_case, const Slot *slot, const DataSet *set) {
    for (int i = 0; i < test_case->instance.tensor_count; i++) {
        AssayPoint places[RETOUCHES];
        for (int left = test_case_retouches(test_case, i, places); left-- > 0;)
            placement_set(&slot->testbed->placements[i], places[left],
                          assay_address(&set->tensors[i], places[left]));
    }
}

void audit_spoil(const Slot *slot, const DataSet *set) {
    if (slot->is_checked)
        testbed_spoil_outputs(slot->testbed, set, set->seed + (uint64_t)slot->samples);
}

static void report_wrong(const Testbed *testbed, const DataSet *set, int index) {
    char *summary = text_format("%s differs", testbed->instance->op->tensors[index].name);
    if (instance_has_plain_output(testbed->instance, index)) {
        const Survey survey = survey_output(testbed, set, index, POISON_NAN);
        free(summary);
        summary = survey_summary(&survey);
    }
    problem_report(STATUS_FAILED,
                   "is wrong while it is timed\n%s\nseen in calls that follow one another, after a "
                   "few inputs were changed and a few outputs spoiled",
                   summary);
    free(summary);
}

void audit_outputs(TestCase *test_case, Slot *slot, Fill fill) {
    Testbed *testbed = slot->testbed;
    if (!slot->is_checked || problem_pending())
        return;
    const Glance glance = glance_at_outputs(testbed);
    if (testbed->call->has_copies)
        call_carry_out(testbed->call);
    testbed_download_outputs(testbed);
    // A kernel nearly always repeats itself to the bit, and a hash is far quicker than the bounds.
    const uint64_t hash = testbed_hash_outputs(testbed);
    uint64_t *right_hash = &slot->right_hashes[fill == FILL_RETOUCHED];
    const DataSet *set = audit_data(test_case, slot, fill);
    if ((!testbed->call->has_copies && report_change_since(testbed, &glance)) ||
        (watches_inputs && !inputs_are_intact(testbed, set)) || hash == *right_hash)
        return;
    const Outcome outcome = testbed_compare(testbed, set);
    if (outcome.status == STATUS_PASSED)
        *right_hash = hash;
    else if (!report_if_finished_late(testbed, set) && inputs_are_intact(testbed, set))
        report_wrong(testbed, set, outcome.tensor);
}
