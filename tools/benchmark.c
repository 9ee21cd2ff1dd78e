// assay-benchmark: validates each selected case, then times it.
#include "benchmark/runner/gate.h"
#include "benchmark/runner/instruments.h"
#include "benchmark/runner/limits.h"
#include "benchmark/runner/pinning.h"
#include "benchmark/runner/previous_versions.h"
#include "benchmark/runner/standings.h"
#include "benchmark/runner/sweeps.h"
#include "benchmark/runner/timing.h"
#include "benchmark/runner/tuner.h"
#include "benchmark/runner/turns.h"
#include "runner/cli/run.h"
#include "runner/cli/startup.h"
#include "runner/cli/watch.h"
#include "validation/runner/coverage.h"
#include "validation/runner/findings.h"
#include "validation/runner/release.h"
#include "validation/runner/validate.h"

#include <stdlib.h>

static const char USAGE[] =
    "Usage: assay-benchmark [FLAGS] [FOLDER OF IMAGES]\n"
    "Checks each kernel on each selected case, and times those that pass.\n\n"
    "Examples:\n"
    "  $ assay-benchmark --case=Sobel@Shape=1920x1080:Size=3\n"
    "  $ assay-benchmark --filter=^CL/Floor/ --html-file=report.html\n"
    "  $ assay-benchmark --kernel=gemm.yaml --case=GEMM@M=256:N=256:K=256 --watch";

static Suites suites;
static Method method = {.restarts_close_rivals = true, .budget = 0.075};
static int cache_choice;
static const char *cpus;
static double profile_seconds, fail_slower = NO_THRESHOLD;

static const Option OPTIONS[] = {
    {"Comparing"},
    {"baseline", "REGEX", "compare with this, and not the best bundled kernel or the reference",
     .text = &settings.baseline},
    {"baseline-worker", "COMMAND", "time an older build's worker in alternation",
     .text = &settings.baseline_worker},
    {"baseline-plugin", "OLD.so|DIR",
     "time an older version of --plugin in alternation; may repeat",
     .list = &settings.baseline_plugins},
    {"baseline-kernel", "OLD.yaml", "time an older version of --kernel in alternation",
     .text = &settings.baseline_manifest},
    {"fail-slower", "PERCENT", "fail if a kernel is surely this much slower than the older one",
     .real = &fail_slower, .max = 1e6},
    {"Timing"},
    {"cache", "warm|cold", "whether each sample finds its data in the caches",
     .choice = &cache_choice, .choices = "warm cold"},
    {"cpus", "LIST", "run on these cores, as in 4-7 (default the fastest)", .text = &cpus},
    {"budget", "SECONDS", "for sampling each kernel on each case (default 0.075)",
     .real = &method.budget, .min = 0.001, .max = 3600},
    {"profile", "SECONDS", "loop one kernel on one case, for perf", .real = &profile_seconds,
     .min = 0.01, .max = 1e6},
    {0},
};

// A flag names the older versions; or else --watch has kept some from an earlier round.
static bool is_gated, has_previous_versions;

static void offer_suites(Selection *selection) {
    for (int i = 0; i < suites.count; i++)
        selection_offer_suite(selection, &suites.items[i]);
    for (int i = 0;
         i < catalogue.operator_count && settings.cases.count + settings.datasets.count == 0; i++)
        nearest_offer(selection, catalogue.operators[i], &suites);
}

static void begin(long rows) {
    // Each comparison gets an equal share of the risk, so that all hold together.
    if (is_gated || has_previous_versions)
        method.gate_risk = USUAL_RISK / (double)(rows > 0 ? rows : 1);
    if (profile_seconds > 0 && rows != 1)
        die("--profile needs one kernel and one case, and %ld are selected; use --case and "
            "--filter",
            rows);
}

static void run_case(Link *links, Case *test) {
    turn_begin();
    tune_case(test);
    if (profile_seconds > 0)
        profile_case(links, test, &method, profile_seconds);
    else
        time_case(links, test, &method);
    release_case(links, test);
    turn_end();
    for (int i = 0; i < test->row_count && test->is_swept; i++)
        test->rows[i].result->swept = true;
}

static void note_recalled(Link *links, const Case *test) {
    validate_note_recalled(links, test);
    turn_begin();
    limits_recall(links, test);
    turn_end();
}

static int finish(Run *run) {
    run->machine->limits = limits_take();
    sweeps_mark(run);
    findings_report();
    if (settings.manifests.count + settings.plugins.count > 0)
        standings_report(run);
    if (settings.watch && !is_gated)
        previous_versions_keep(run);
    if (!is_gated)
        return EXIT_SUCCESS;
    run->departed = catalogue.departed;
    run->departed.is_set = true;
    catalogue.departed = (Texts){0};
    texts_drop_repeats(&run->departed);
    return gate_judge(run, NULL, fail_slower);
}

static void open_catalogue(void) {
    const bool recalls = settings.watch && !is_gated;
    if (settings.watch)
        watch_begin();
    if (recalls)
        previous_plugins_recall();
    catalogue_open_for_run();
    has_previous_versions = recalls && previous_kernels_recall();
}

int main(int argc, char **argv) {
    settings_parse(argc, argv, USAGE, OPTIONS);
    is_gated = settings_have_baseline_host() || settings.baseline_manifest;
    if (fail_slower >= 0 && !is_gated)
        die("--fail-slower has nothing to pair the cases with; give --baseline-worker, "
            "--baseline-plugin or --baseline-kernel");
    if (settings.baseline_manifest &&
        (settings.manifests.count == 0 || settings_have_baseline_host()))
        die("--baseline-kernel needs the newer version in --kernel, and goes with neither "
            "--baseline-worker nor --baseline-plugin");
    if (settings.baseline_plugins.count > 0 && settings.plugins.count == 0)
        die("--baseline-plugin needs the newer version in --plugin");
    // Only saved results can be compared with another run's.
    method.with_yardsticks = settings.json_file || settings.log_format == FORMAT_JSON;
    method.cold = cache_choice == 1;
    instruments_choose(settings.instruments, &method);
    settings.is_benchmark = true;
    open_catalogue();
    pin_workers(cpus);
    suites = suites_load("benchmark");
    return run_cases(&(RunSpec){offer_suites, .run_case = run_case, .note_recalled = note_recalled,
                                .begin = begin, .finish = finish});
}
