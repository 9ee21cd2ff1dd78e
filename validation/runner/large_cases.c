#include "validation/runner/large_cases.h"

#include "core/base.h"
#include "core/tensor.h"
#include "validation/runner/fit.h"

#include <math.h>

// Sizes that are not large, for the axes in their order and for the other parts of a shape.
static const int MODEST_AXES[ASSAY_MAX_AXES] = {19, 11, 9}, MODEST_PARTS[] = {13, 5, 1, 1};
static const int THIN_AXES[ASSAY_MAX_AXES] = {3, 2, 3}, THIN_PARTS[] = {3, 2, 1, 1};

// Large sizes differ from axis to axis, so that two cannot be confused unnoticed.
static const int PAST_256[] = {277, 263, 269}, PAST_512[] = {523, 531, 521};
enum {
    PAST_1024 = 1061,
    ALSO_PAST_1024 = 1049,
    PAST_4096 = 4133,
    LEAST_LARGE = 16,
    LEAST_MODEST = 4
};

// Past 2^15; past 2^16; where squares of random bytes wrap 32 bits; and where bytes do.
enum { PAST_SHORT = 40009, PAST_USHORT = 70001, PAST_SQUARES = 270001, PAST_BYTES = 16900001 };

typedef struct {
    double flops, elements;
} Budget;

static const Budget ONE_AXIS = {3e6, 1.5e5}, TWO_SIZES = {2e7, 3e5}, ALL_AXES = {4.2e7, 3e5},
                    LARGEST = {1.5e8, 9e5}, LONG = {1e7, 9e5},
                    LONGEST = {0, 2.0 * PAST_BYTES + 1e5};
// The settings of one kernel share so many operations among their cases with all axes large.
static const double SETTINGS_FLOPS = 3e8;
// To measure a bound, a plain reference runs several times on each set of data.
static const double MOST_MEASURED_FLOPS = 6e6;

typedef struct {
    Cases *cases;
    const Cases *covering;
    const Entry *kernel;
    Sizes sizes;
    int turn; // cases that need no particular setting take them in turn
} Maker;

typedef struct {
    int sizes[MAX_SIZES];
    unsigned large; // a bit for each size that may shrink to meet the budget
    Budget budget;
} Recipe;

static Recipe begin_recipe(const Maker *maker, const int *axes, const int *parts, Budget budget) {
    Recipe recipe = {.budget = budget};
    for (int i = 0; i < maker->sizes.count; i++) {
        const Size size = maker->sizes.items[i];
        recipe.sizes[i] = size.axis >= 0 ? axes[size.axis] : parts[size.part];
    }
    return recipe;
}

static void make_large(Recipe *recipe, int index, int size) {
    recipe->sizes[index] = size;
    recipe->large |= 1U << index;
}

// The sizes that are not meant to be large give way first. A round size stays round, and any other
// stays past a power of two. Returns false if none is left to halve.
static bool halve_one(Recipe *recipe) {
    int *largest[2] = {NULL, NULL};
    for (int i = 0; i < MAX_SIZES; i++) {
        int **best = &largest[recipe->large >> i & 1];
        if (!*best || recipe->sizes[i] > **best)
            *best = &recipe->sizes[i];
    }
    int *size = *largest[0] >= 2 * LEAST_MODEST && recipe->large ? largest[0] : largest[1];
    if (!size || (size == largest[1] && *size < 2 * LEAST_LARGE))
        return false;
    *size = *size / 2 | (*size & 1);
    return true;
}

static bool is_within(const Plan *plan, Budget budget) {
    return plan->flops <= budget.flops && plan_elements(plan) <= budget.elements;
}

// A run has hundreds of bundled kernels, whose nightly suites hold larger cases, and few outside
// ones.
static Budget for_kernel(Budget budget, const Entry *kernel) {
    if (!kernel->is_outside || hosts.all[kernel->host].emulated ||
        catalogue_find(kernel->row.op)->has_measured_bound)
        return budget;
    return (Budget){fmin(4 * budget.flops, 2 * LARGEST.flops), 4 * LARGEST.elements};
}

// An outside kernel that takes only multiples of a wide tile needs room for those.
static Budget after_fitting(Budget budget, const Entry *kernel) {
    if (!kernel->is_outside)
        return (Budget){2 * budget.flops, 2 * budget.elements};
    return (Budget){3 * LARGEST.flops, fmax(budget.elements, 6 * LARGEST.elements)};
}

static void make_case(const Maker *maker, const Case *setting, Recipe recipe) {
    Case test;
    if (setting->op->has_measured_bound)
        recipe.budget.flops = fmin(recipe.budget.flops, MOST_MEASURED_FLOPS);
    do {
        test = *setting;
        sizes_set(hosts.links, &test, recipe.sizes);
    } while (!is_within(&test.plan, recipe.budget) && halve_one(&recipe));
    if (is_within(&test.plan, recipe.budget) && fit_case(hosts.links, &test, maker->kernel) &&
        is_within(&test.plan, after_fitting(recipe.budget, maker->kernel)))
        APPEND(maker->cases->items, maker->cases->count, test);
}

static const Case *next_setting(Maker *maker) {
    return &maker->covering->items[maker->turn++ % maker->covering->count];
}

// The axes, with the width and the height of an image.
static Recipe all_axes(const Maker *maker, const int *sizes, Budget budget) {
    Recipe recipe = begin_recipe(maker, MODEST_AXES, THIN_PARTS, budget);
    for (int i = 0; i < maker->sizes.count; i++) {
        const Size size = maker->sizes.items[i];
        if (size.axis >= 0 || size.part < 2)
            make_large(&recipe, i, sizes[size.axis >= 0 ? size.axis : size.part]);
    }
    return recipe;
}

static Recipe one_size(const Maker *maker, int index, int size, const int *other_axes) {
    Recipe recipe = begin_recipe(maker, other_axes, MODEST_PARTS, ONE_AXIS);
    make_large(&recipe, index, size);
    return recipe;
}

static void cross_settings(const Maker *maker) {
    const Budget share = {fmin(ALL_AXES.flops, SETTINGS_FLOPS / maker->covering->count),
                          ALL_AXES.elements};
    for (int i = 0; i < maker->covering->count; i++) {
        const Case *setting = &maker->covering->items[i];
        make_case(maker, setting, all_axes(maker, PAST_256, share));
        for (int j = 0; j < maker->sizes.count; j++)
            if (maker->sizes.items[j].axis >= 0)
                make_case(maker, setting, one_size(maker, j, PAST_4096, MODEST_AXES));
    }
}

static void pair_sizes(Maker *maker) {
    for (int i = 0; i < maker->sizes.count; i++) {
        for (int j = 0; j < i; j++) {
            const Size first = maker->sizes.items[i];
            const Size second = maker->sizes.items[j];
            const bool is_plane = first.param == second.param && first.part == 1;
            const bool are_axes = is_plane || (first.axis >= 0 && second.axis >= 0);
            // Two shapes have many pairs, and those across them say little.
            if (!are_axes && first.param != second.param && maker->sizes.count > 5)
                continue;
            Recipe recipe =
                begin_recipe(maker, THIN_AXES, THIN_PARTS,
                             are_axes ? for_kernel(TWO_SIZES, maker->kernel) : ONE_AXIS);
            make_large(&recipe, j, PAST_1024);
            make_large(&recipe, i, ALSO_PAST_1024);
            make_case(maker, next_setting(maker), recipe);
        }
    }
}

static void round_sizes(Maker *maker) {
    static const int SIXTEENS[] = {16, 16, 16};
    make_case(maker, next_setting(maker), all_axes(maker, (const int[]){128, 128, 128}, TWO_SIZES));
    make_case(maker, maker->covering->items,
              all_axes(maker, (const int[]){512, 512, 512},
                       (Budget){LARGEST.flops / 2, LARGEST.elements}));
    for (int i = 0; i < maker->sizes.count; i++)
        for (int size = 512; size <= 4096 && maker->sizes.items[i].axis >= 0; size *= 2)
            make_case(maker, next_setting(maker), one_size(maker, i, size, SIXTEENS));
}

void add_block_cases(Cases *cases, const Cases *covering, const Entry *kernel) {
    Maker maker = {cases, covering, kernel, sizes_of(&covering->items->op->op)};
    cross_settings(&maker);
    for (int i = 0; i < maker.sizes.count; i++)
        if (maker.sizes.items[i].axis < 0)
            make_case(&maker, next_setting(&maker), one_size(&maker, i, PAST_4096, THIN_AXES));
    pair_sizes(&maker);
    make_case(&maker, covering->items, all_axes(&maker, PAST_512, for_kernel(LARGEST, kernel)));
    round_sizes(&maker);
}

// Where a thin case is past the budget, a single line may not be.
static void make_long(const Maker *maker, const Case *setting, int index, int size, Budget budget) {
    static const int ONES[] = {1, 1, 1, 1};
    const int before = maker->cases->count;
    for (int is_line = 0; is_line < 2 && maker->cases->count == before; is_line++) {
        Recipe recipe = is_line ? begin_recipe(maker, ONES, ONES, budget)
                                : begin_recipe(maker, THIN_AXES, THIN_PARTS, budget);
        recipe.sizes[index] = size;
        if (is_line || size <= PAST_USHORT)
            make_case(maker, setting, recipe);
    }
}

static bool has_new_types(const Cases *covering, int index) {
    const Plan *plan = &covering->items[index].plan;
    for (int i = 0; i < index; i++)
        if (covering->items[i].plan.tensors[0].type == plan->tensors[0].type)
            return false;
    return true;
}

// Only a sum over all of the input can be long enough to wrap, and have an output that is cheap.
static bool is_reduction(const Case *setting) {
    Case longer = *setting;
    const double before = plan_elements(&longer.plan) - shape_volume(longer.plan.tensors[0].shape);
    return sizes_grow(hosts.links, &longer, 2) &&
           plan_elements(&longer.plan) - shape_volume(longer.plan.tensors[0].shape) == before;
}

// A running total of bytes can wrap too, though its output is as long as its input.
static bool may_total_bytes(const Case *setting) {
    const AssayOperator *op = &setting->op->op;
    const AssayType result = setting->plan.tensors[1].type;
    return operator_tensor_count(op) == 2 && (result == ASSAY_U32 || result == ASSAY_S32);
}

void add_long_cases(Cases *cases, const Cases *covering, const Entry *kernel) {
    Maker maker = {cases, covering, kernel, sizes_of(&covering->items->op->op)};
    for (int i = 0; i < maker.sizes.count; i++) {
        const int axis = maker.sizes.items[i].axis;
        make_long(&maker, next_setting(&maker), i, axis >= 0 ? PAST_SHORT : PAST_USHORT, LONG);
        for (int j = 0; j < covering->count && axis >= 0; j++) {
            const Case *setting = &covering->items[j];
            const bool has_bytes = assay_types[setting->plan.tensors[0].type].size == 1;
            if (!has_new_types(covering, j))
                continue;
            make_long(&maker, setting, i, PAST_USHORT, LONG);
            if (has_bytes && axis == 0)
                make_long(&maker, setting, i, PAST_SQUARES, LONG);
            if (has_bytes && axis == 0 &&
                (is_reduction(setting) || (kernel->is_outside && may_total_bytes(setting))))
                make_long(&maker, setting, i, PAST_BYTES, LONGEST);
        }
    }
}
