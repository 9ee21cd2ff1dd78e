#include "validation/worker/check.h"

#include "core/base.h"
#include "validation/worker/diagnose.h"
#include "worker/crash.h"
#include "worker/problem.h"
#include "worker/threads.h"

#include <math.h>
#include <stdlib.h>

#define RANGE_CAUSE "overflows or leaves its range"

static const Trial TRIALS[] = {
    {FILL_INTEGERS, "with small integers as data"},
    {FILL_RANDOM, "with random data"},
    {FILL_SECOND, "with a second set of data at the same addresses"},
    {FILL_RANDOM, "with gaps between rows", "ignores or confuses the stride", LAYOUT_PITCHED},
    {FILL_RANDOM, "with tensors at odd offsets", "assumes the offset or the alignment",
     LAYOUT_OFFSET},
    {FILL_RANDOM, "with each tensor at the end of its memory", NULL, LAYOUT_AT_END},
    {FILL_RANDOM, "with each tensor at the start of its memory", NULL, LAYOUT_AT_START},
    {FILL_HIGHEST, "with every input at its highest", RANGE_CAUSE},
    {FILL_LOWEST, "with every input at its lowest", RANGE_CAUSE},
    {FILL_ALTERNATING, "with inputs that alternate between their extremes", RANGE_CAUSE},
    {FILL_SAME_SIGN, "with inputs of one sign", RANGE_CAUSE},
    {FILL_EXTREMES, "with extreme inputs", RANGE_CAUSE},
    {FILL_NEGATIVE, "with inputs that are all very negative", RANGE_CAUSE},
    {FILL_TIES, "with inputs on and beside ties", TIES_CAUSE},
    {FILL_SPECIAL, "with NaN and infinities among the inputs", "mishandles NaN or infinities"},
    {FILL_RANDOM, "in place", "does not work in place", .in_place = true},
    {FILL_RANDOM, "on 1 thread", "is wrong on one thread", .threads = 1},
    {FILL_RANDOM, "on 2 threads", "is wrong on several threads", .threads = 2},
    {FILL_RANDOM, "on 7 threads", "is wrong on several threads", LAYOUT_PITCHED, 7},
};

static bool trial_applies(const Trial *trial, const Rig *rig) {
    const bool against_guard = trial->layout == LAYOUT_AT_END || trial->layout == LAYOUT_AT_START;
    if (against_guard && rig->device && !rig->device->checks_bounds)
        return false;
    if (trial->in_place && !rig_can_run_in_place(rig->kernel, rig->instance))
        return false;
    // On stress data, a rare difference can be the rule.
    if (rig->kernel->row.outliers > 0 && trial->fill >= FILL_HIGHEST)
        return false;
    return fill_applies(rig->instance, trial->fill);
}

static bool is_brief_trial(const Trial *trial) {
    return trial->layout == LAYOUT_PITCHED && !trial->threads;
}

bool check_trial(Study *study, Rig *rig, const Trial *trial, Poison poison, Verdict *verdict) {
    // A case past a device's limit is skipped before its reference is computed.
    verdict->status = problem_take(&verdict->errors);
    if (verdict->status != STATUS_PASSED)
        return false;
    const DataSet *set = study_data(study, trial->fill);
    const Poisons poisons = {poison, poison, poison};
    crash_set_context(trial->context);
    Outcome outcome = rig_try(rig, set, poisons);
    verdict->status = outcome.status;
    if (verdict->phases.first_call == 0)
        verdict->phases = rig->phases;
    verdict->bound_used = fmax(verdict->bound_used, outcome.bound_used);
    if (set->sampled && trial->fill < FILL_HIGHEST)
        verdict->sampled = true;
    if (outcome.status == STATUS_FAILED)
        diagnose(&(Failure){study, rig, trial, set, poisons, &outcome}, verdict);
    else if (outcome.message)
        verdict->errors = text_copy(outcome.message);
    free(outcome.message);
    return verdict->status == STATUS_PASSED;
}

static void note_sampling(const Study *study, Verdict *verdict) {
    bool stress_sampled = false;
    for (int fill = FILL_HIGHEST; fill < FILL_COUNT; fill++)
        stress_sampled |= study->sets[fill] && study->sets[fill]->sampled;
    if (verdict->sampled)
        text_append(&verdict->infos, "\n",
                    "the reference is slow here, so a seeded sample of the output and its edges "
                    "were checked");
    else if (stress_sampled)
        text_append(&verdict->infos, "\n", "extreme inputs were checked on a sample of the output");
}

Verdict check_kernel(Study *study, const Kernel *kernel, int threads, bool is_brief) {
    const uint64_t dispatches = threads_dispatch_count();
    const Instance *instance = &study->instance;
    Verdict verdict = {0};
    Rig *rig = rig_create(kernel, instance, (Setting){.threads = threads});
    // Constant inputs change with the fill, and then the kernel must be prepared again.
    bool has_constants = false;
    for (int i = 0; i < instance->tensor_count; i++)
        has_constants |= instance->plan.tensors[i].constant;
    for (int i = 0, run = 0; i < ASSAY_COUNT(TRIALS) && verdict.status == STATUS_PASSED; i++) {
        const Trial *trial = &TRIALS[i];
        const bool threaded = !rig->device && threads_dispatch_count() > dispatches;
        if (!trial_applies(trial, rig) || (is_brief && !is_brief_trial(trial)) ||
            (trial->threads && (!threaded || trial->threads == threads)))
            continue;
        const Setting setting = {
            {trial->layout}, trial->threads ? trial->threads : threads, trial->in_place};
        const Setting last = rig->setting;
        if (setting.layout.kind != last.layout.kind || setting.threads != last.threads ||
            setting.in_place != last.in_place ||
            (rig->call && has_constants && trial->fill != FILL_SECOND)) {
            rig_free(rig);
            rig = rig_create(kernel, instance, setting);
        }
        // Two poisons, since an integer output may equal one of them by chance.
        const bool odd = run++ % 2 && trial->layout == LAYOUT_DENSE;
        check_trial(study, rig, trial, odd ? POISON_LARGE : POISON_NAN, &verdict);
    }
    rig_free(rig);
    verdict.infos = notes_take();
    note_sampling(study, &verdict);
    if (is_brief)
        text_append(&verdict.infos, "\n",
                    "emulation is slow here, so only random data was checked; "
                    "assay-validation runs every trial");
    if (study->sets[FILL_RANDOM])
        verdict.findings = answers_count_findings(instance, study->sets[FILL_RANDOM]);
    return verdict;
}
