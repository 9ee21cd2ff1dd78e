#include "validation/runner/coverage.h"

#include "core/backend.h"
#include "validation/runner/fit.h"
#include "validation/runner/fuzz.h"
#include "validation/runner/large_cases.h"
#include "validation/runner/pairs.h"

#include <stdlib.h>

enum { MOST_STARTS = 512, DRAWS_PER_CASE = 20 };
// An outside kernel that runs at full speed gets more cases than one on a device or under QEMU.
enum { RANDOM_CASES = 16, QUICK_RANDOM_CASES = 48, PAIR_CASES = 48, QUICK_PAIR_CASES = 600 };
static const double MOST_START_COST = 3e7, MOST_RANDOM_COST = 2e6, MOST_NEAREST_GROWTH = 64;

enum { FITTED, BLOCKS, LONG, RANDOM, PAIRS, SUITE_COUNT };
static const char *const SUITE_NAMES[SUITE_COUNT] = {"Fitted", "Blocks", "Long", "Random", "Pairs"};

// The cases of the operator's own suites in a mode. Those that it refuses are left to selection.
static Cases gather(const Operator *op, const Suites *suites, Mode mode) {
    Cases cases = {0};
    for (const Suite *suite = suites->items; suite < suites->items + suites->count; suite++) {
        for (int64_t i = 0; suite->op == op && suite->mode & mode && i < suite->generator->count &&
                            cases.count < MOST_STARTS;
             i++) {
            Choice choice;
            suite_item(suite, i, &choice);
            Case test = {op};
            memcpy(test.values, choice.values, sizeof test.values);
            if (case_is_valid(hosts.links, &test))
                APPEND(cases.items, cases.count, test);
        }
    }
    return cases;
}

static bool takes(const Entry *kernel, const Case *test) {
    return entry_admits(kernel, test->op, test->values, &test->plan);
}

static bool is_quick_outsider(const Entry *kernel) {
    return kernel->is_outside && !hosts.all[kernel->host].emulated &&
           backend_named(kernel->row.backend)->language == LANGUAGE_C &&
           backend_named(kernel->row.backend)->kind != BACKEND_FOREIGN;
}

static void add_random(Cases *cases, const Operator *op, const Entry *kernel) {
    AssayRandom random = {hash_text(settings.seed, op->op.name)};
    const int wanted = is_quick_outsider(kernel) ? QUICK_RANDOM_CASES : RANDOM_CASES;
    for (int i = 0; i < wanted * DRAWS_PER_CASE && cases->count < wanted; i++) {
        Case test = {op};
        fuzz_draw(op, &random, test.values);
        if (case_is_valid(hosts.links, &test) && plan_cost(&test.plan) <= MOST_RANDOM_COST &&
            fit_case(hosts.links, &test, kernel) && plan_cost(&test.plan) <= MOST_START_COST)
            APPEND(cases->items, cases->count, test);
    }
}

static void add_all(Cases *cases, const Case *items, int count) {
    for (int i = 0; i < count; i++)
        APPEND(cases->items, cases->count, items[i]);
}

// Fills `made` with a list for each suite. Returns every case that the kernel gets.
static Cases build_for(const Entry *kernel, const Operator *op, const Cases *starts, Cases *made) {
    Cases taken = {0};
    for (int i = 0; i < starts->count; i++)
        if (takes(kernel, &starts->items[i]))
            APPEND(taken.items, taken.count, starts->items[i]);
    const int given = taken.count;
    // The datasets are written to suit the bundled kernels.
    for (int i = 0; i < starts->count && (kernel->is_outside || given == 0); i++) {
        Case test = starts->items[i];
        if (!takes(kernel, &test) && fit_case(hosts.links, &test, kernel) &&
            plan_cost(&test.plan) <= 10 * MOST_START_COST)
            APPEND(taken.items, taken.count, test);
    }
    add_random(&made[RANDOM], op, kernel);
    if (taken.count == 0)
        add_all(&taken, made[RANDOM].items, assay_min(made[RANDOM].count, 1));
    if (taken.count == 0)
        return taken;
    cover_missing_settings(&taken, kernel);
    add_all(&made[FITTED], taken.items + given, taken.count - given);
    const Cases covering = choose_covering(&taken);
    add_block_cases(&made[BLOCKS], &covering, kernel);
    add_long_cases(&made[LONG], &covering, kernel);
    if (kernel->is_outside)
        add_pair_cases(&made[PAIRS], covering.items, kernel,
                       is_quick_outsider(kernel) ? QUICK_PAIR_CASES : PAIR_CASES);
    free(covering.items);
    for (int suite = BLOCKS; suite < SUITE_COUNT; suite++)
        add_all(&taken, made[suite].items, made[suite].count);
    return taken;
}

static bool take_alike(const Entry *a, const Entry *b) {
    return !a->is_reference && !b->is_reference && a->is_outside == b->is_outside &&
           (!a->is_outside || a->host == b->host) && is_quick_outsider(a) == is_quick_outsider(b) &&
           text_equal(a->row.supports, b->row.supports) &&
           (!a->row.supports || a->binding == b->binding);
}

typedef struct {
    int suite;
    Value values[ASSAY_MAX_PARAMS];
    bool kernels[MAX_KERNELS];
} Generated;

// Each walk of the selection offers the same cases, so they are built once.
typedef struct {
    const Operator *op;
    Generated *cases;
    int count;
} Coverage;

static void merge(Coverage *coverage, int suite, const Case *test, const Entry *kernel) {
    const Operator *op = coverage->op;
    const size_t bytes = (size_t)operator_param_count(&op->op) * sizeof(Value);
    int place = 0;
    while (place < coverage->count &&
           (coverage->cases[place].suite != suite ||
            memcmp(coverage->cases[place].values, test->values, bytes) != 0))
        place++;
    if (place == coverage->count) {
        APPEND(coverage->cases, coverage->count, ((Generated){suite}));
        memcpy(coverage->cases[place].values, test->values, bytes);
    }
    for (int i = 0; i < op->kernel_count; i++)
        coverage->cases[place].kernels[i] |= take_alike(op->kernels[i], kernel);
}

// Of the kernels that are wanted and take the same cases, the first stands for all.
static bool is_first_of_its_kind(const Selection *selection, const Operator *op, int index) {
    for (int i = 0; i < index; i++)
        if (take_alike(op->kernels[i], op->kernels[index]) &&
            selection_may_want(selection, op->kernels[i]))
            return false;
    return !op->kernels[index]->is_reference && selection_may_want(selection, op->kernels[index]);
}

// What one row of a kernel leaves untried, another may take.
static bool has_one_row(const Operator *op, const Entry *kernel) {
    for (int i = 0; i < op->kernel_count; i++)
        if (op->kernels[i] != kernel && text_equal(op->kernels[i]->name, kernel->name))
            return false;
    return true;
}

static Coverage build(const Selection *selection, const Operator *op, const Suites *suites) {
    Coverage coverage = {op};
    Cases starts = {0};
    for (int i = 0; i < op->kernel_count; i++) {
        const Entry *kernel = op->kernels[i];
        // Beside a manifest, the bundled kernels would take minutes over cases of their own.
        if (!is_first_of_its_kind(selection, op, i) || (op->has_manifest && !kernel->is_outside))
            continue;
        if (!starts.items)
            starts = gather(op, suites, MODE_PRECOMMIT);
        Cases made[SUITE_COUNT] = {0};
        const Cases all = build_for(kernel, op, &starts, made);
        for (int suite = 0; suite < SUITE_COUNT; suite++) {
            for (int j = 0; j < made[suite].count; j++)
                merge(&coverage, suite, &made[suite].items[j], kernel);
            free(made[suite].items);
        }
        for (Entry **each = op->kernels; each < op->kernels + op->kernel_count; each++)
            if (kernel->is_outside && kernel->row.supports && all.count > 0 &&
                take_alike(*each, kernel) && has_one_row(op, *each))
                (*each)->untried = describe_untried(&all, kernel);
        free(all.items);
    }
    free(starts.items);
    return coverage;
}

void coverage_offer(Selection *selection, const Operator *op, const Suites *suites) {
    static Coverage *built;
    static int built_count;
    if (!selection_wants(selection, &(Suite){op, .mode = MODE_PRECOMMIT}))
        return;
    int place = 0;
    while (place < built_count && built[place].op != op)
        place++;
    if (place == built_count)
        APPEND(built, built_count, build(selection, op, suites));
    const Coverage *coverage = &built[place];
    for (int suite = 0; suite < SUITE_COUNT; suite++) {
        const Suite offered = {op, SUITE_NAMES[suite], SUITE_NAMES[suite], MODE_PRECOMMIT,
                               .purpose = suite == FITTED ? PURPOSE_GENERAL : PURPOSE_SIZE};
        for (const Generated *each = coverage->cases; each < coverage->cases + coverage->count;
             each++)
            if (each->suite == suite)
                selection_offer(selection, &offered, each->values, each->kernels);
    }
}

static bool takes_any(const Operator *op, const Entry *kernel, const Cases *cases) {
    for (int i = 0; i < op->kernel_count; i++)
        for (int j = 0; j < cases->count && text_equal(op->kernels[i]->name, kernel->name); j++)
            if (takes(op->kernels[i], &cases->items[j]))
                return true;
    return false;
}

void nearest_offer(Selection *selection, const Operator *op, const Suites *suites) {
    const Suite nearest = {op, "Nearest", "Nearest", settings.mode};
    for (int i = 0; i < op->kernel_count && selection_wants(selection, &nearest); i++) {
        const Entry *kernel = op->kernels[i];
        if (!kernel->is_outside || !kernel->row.supports)
            continue;
        const Cases cases = gather(op, suites, settings.mode);
        for (int j = takes_any(op, kernel, &cases) ? cases.count : 0; j < cases.count; j++) {
            Case test = cases.items[j];
            if (fit_case(hosts.links, &test, kernel) &&
                plan_cost(&test.plan) <= MOST_NEAREST_GROWTH * plan_cost(&cases.items[j].plan))
                selection_offer(selection, &nearest, test.values, NULL);
        }
        free(cases.items);
    }
}
