#include "validation/runner/pairs.h"

#include "core/base.h"
#include "validation/runner/fit.h"
#include "validation/runner/sizes.h"

#include <stdlib.h>

static const double MOST_COST = 3e6;

static const int WINDOWS[] = {1, 2, 3, 4, 5, 7};
static const int PADS[] = {0, 1, 2, 3};
static const int WHOLES[] = {0, 1, 2, 3, 4, 8, -1};
static const float REALS[] = {0, 1, -1, 0.5F, 2};

// The parts of a shape, and then any other size. The first is odd, and has room for a wide window.
enum { ODD, ROUND, OTHER_SIZE = 4 };
static const int SIZES[][OTHER_SIZE + 1] = {
    {17, 15, 3, 1, 7}, {16, 16, 2, 1, 8}, {8, 8, 4, 2, 4}, {32, 32, 8, 1, 16}, {64, 64, 2, 1, 32},
};

// One value of one parameter.
typedef struct {
    int param;
    Value value;
    bool steers; // it is a choice, or it changes the tensors, so it is likelier to choose a path
} Landmark;

typedef struct {
    Cases *cases;
    const Entry *kernel;
    int most;
    LIST_OF(Landmark) landmarks;
} Builder;

// Returns false if the case cannot have such sizes.
static bool resize(const Builder *builder, Case *test, const int sizes[OTHER_SIZE + 1]) {
    const Sizes own = sizes_of(&test->op->op);
    int wanted[MAX_SIZES] = {0};
    for (int i = 0; i < own.count; i++) {
        const bool is_shape = test->op->op.params[own.items[i].param].kind == ASSAY_SHAPE;
        wanted[i] = sizes[is_shape ? own.items[i].part : OTHER_SIZE];
    }
    sizes_set(hosts.links, test, wanted);
    return fit_case(hosts.links, test, builder->kernel);
}

static bool is_taken(const Builder *builder, Case *test) {
    return case_is_valid(hosts.links, test) && plan_cost(&test->plan) <= MOST_COST &&
           entry_admits(builder->kernel, test->op, test->values, &test->plan);
}

static void add_case(const Builder *builder, Case test) {
    if (builder->cases->count < builder->most && is_taken(builder, &test))
        APPEND(builder->cases->items, builder->cases->count, test);
}

static Case with_landmark(Case test, const Landmark *landmark) {
    test.values[landmark->param] = landmark->value;
    return test;
}

static void add_landmark(Builder *builder, const Case *plain, Landmark landmark) {
    Case test = with_landmark(*plain, &landmark);
    if (value_equal(&landmark.value, &plain->values[landmark.param]) ||
        !values_are_in_range(&test.op->op, test.values))
        return;
    landmark.steers |= !case_plan(&test, hosts.links) || test.plan.flops != plain->plan.flops ||
                       test.plan.bytes != plain->plan.bytes;
    LIST_ADD(builder->landmarks, landmark);
}

static void add_wholes(Builder *builder, const Case *plain, int param, const int *numbers,
                       int count) {
    for (int i = 0; i < count; i++) {
        Landmark landmark = {param};
        for (int part = 0; part < param_part_count(plain->op->op.params[param].kind); part++)
            landmark.value.parts[part] = numbers[i];
        add_landmark(builder, plain, landmark);
    }
}

static void list_landmarks(Builder *builder, const Case *plain, int index) {
    const AssayParam *param = &plain->op->op.params[index];
    if (param_has_choices(param)) {
        Value choice;
        for (int i = 0; param_choice(param, i, &choice); i++)
            add_landmark(builder, plain, (Landmark){index, choice, .steers = true});
    } else if (param->kind == ASSAY_REAL) {
        for (int i = 0; i < ASSAY_COUNT(REALS); i++)
            add_landmark(builder, plain, (Landmark){index, {.real = REALS[i]}});
    } else if (param->kind == ASSAY_PAIR) {
        add_wholes(builder, plain, index, WINDOWS, ASSAY_COUNT(WINDOWS));
    } else if (param->kind == ASSAY_PAD) {
        add_wholes(builder, plain, index, PADS, ASSAY_COUNT(PADS));
    } else if (param->kind == ASSAY_INT && param->preset) {
        add_wholes(builder, plain, index, WHOLES, ASSAY_COUNT(WHOLES));
    }
}

static void add_singles(const Builder *builder, const Case *plain) {
    for (int i = 0; i < builder->landmarks.count; i++)
        add_case(builder, with_landmark(*plain, &builder->landmarks.items[i]));
}

// Adds the pairs of which so many steer. It walks the table of pairs by diagonals, so that every
// parameter has had some when the cases run out.
static void add_pairs(const Builder *builder, const Case *plain, int steering) {
    const int count = builder->landmarks.count;
    for (int apart = 1; apart < count; apart++) {
        for (int i = 0; i + apart < count; i++) {
            const Landmark *first = &builder->landmarks.items[i];
            const Landmark *second = first + apart;
            if (first->param != second->param && first->steers + second->steers == steering)
                add_case(builder, with_landmark(with_landmark(*plain, first), second));
        }
    }
}

void add_pair_cases(Cases *cases, const Case *plain, const Entry *kernel, int most) {
    Builder builder = {cases, kernel, most};
    Case sized[ASSAY_COUNT(SIZES)];
    for (int i = 0; i < ASSAY_COUNT(SIZES); i++) {
        sized[i] = *plain;
        if (resize(&builder, &sized[i], SIZES[i]))
            add_case(&builder, sized[i]);
        else
            sized[i] = *plain;
    }
    for (int i = 0; i < operator_param_count(&plain->op->op); i++)
        list_landmarks(&builder, &sized[ODD], i);
    add_singles(&builder, &sized[ODD]);
    add_singles(&builder, &sized[ROUND]);
    for (int steering = 2; steering >= 0; steering--)
        add_pairs(&builder, &sized[ODD], steering);
    free(builder.landmarks.items);
}
