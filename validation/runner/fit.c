// A greedy search. Each step takes the first false condition of the kernel's `supports`, and makes
// the smallest change to a parameter of that condition which leaves fewer of them false.
#include "validation/runner/fit.h"

#include "core/base.h"
#include "core/tensor.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_NUMBERS = 48, NEIGHBOURS = 16, MULTIPLES = 6, DOUBLINGS = 12, MOST_STEPS = 32 };
// How many changes that suit the kernel are put to the operator, in search of one that suits both.
enum { MOST_PLANS = 24 };
// One false condition counts for more than any distance from the sizes of fixed inputs.
enum { CONDITION = 64 };
// A number that has been changed so often with no effect on those sizes is taken to have none.
enum { MOST_IDLE_MOVES = 4 };
// A change of a size costs the logarithm of its ratio. That of a setting costs this much more.
static const double SETTING_COST = 4, TOGETHER_COST = 0.5;
// So much less puts a change before all others.
static const double LIKELY_BONUS = 100;

// The numbers that the expression holds or that a case has, which are the likeliest to matter.
typedef struct {
    double items[MAX_NUMBERS];
    int count;
} Numbers;

typedef struct {
    int param, part;
    Value value;
    bool together; // other sizes or parts that were equal to this one follow it
    double cost;
    int order; // for a sort that is the same everywhere
} Move;

typedef struct {
    Link *links;
    const Entry *kernel;
    Case *test; // whose plan is the last valid one
    bool is_valid;
    Number holds;
    Numbers constants;
    Move *moves;
    int move_count;
} Search;

bool param_choice(const AssayParam *param, int number, Value *value) {
    const char *rest = param->kind == ASSAY_BOOL ? "false true" : param->choices;
    char word[WORD_SIZE];
    for (int i = 0; i <= number; i++)
        if (!next_word(&rest, word))
            return false;
    free(value_parse(param, word, value));
    return true;
}

static void add_number(Numbers *numbers, double number) {
    for (int i = 0; i < numbers->count; i++)
        if (numbers->items[i] == number)
            return;
    if (numbers->count < MAX_NUMBERS && fabs(number) <= MAX_ELEMENTS)
        numbers->items[numbers->count++] = number;
}

static void add_constants(Numbers *numbers, const char *text) {
    for (const char *at = text; at && *at; at++)
        if (isdigit((unsigned char)*at) &&
            (at == text || !(isalnum((unsigned char)at[-1]) || strchr("_.", at[-1]))))
            add_number(numbers, strtod(at, NULL));
}

static void add_move(Search *search, Move move) {
    move.order = search->move_count;
    APPEND(search->moves, search->move_count, move);
}

// Whether the next step must give a fixed input the count of the kernel's values.
static bool is_sizing_fixed_input(const Search *search) {
    return search->is_valid && search->holds.blamed == ~0U && search->holds.unmet % CONDITION > 0;
}

static bool divides_fixed_count(const Search *search, double number) {
    const FixedValues *values = entry_values(search->kernel);
    for (int i = 0; i < ASSAY_MAX_TENSORS && number >= 1; i++)
        if (values->inputs[i].numbers && values->inputs[i].count % (size_t)number == 0)
            return true;
    return false;
}

static void add_whole(Search *search, int param, int part, double number) {
    const AssayParam *definition = &search->test->op->op.params[param];
    Move move = {param, part, search->test->values[param]};
    const int old = move.value.parts[part];
    double min;
    double max;
    param_range(definition, &min, &max);
    if (number == old || number != floor(number) || number < min || number > max)
        return;
    move.value.parts[part] = (int)number;
    // Shrinking costs a little more, so that a size stays past the block that it was meant to pass.
    const double ratio = log((fabs(number) + 1) / (abs(old) + 1));
    move.cost = (ratio < 0 ? -2 * ratio : ratio) + (is_size_param(definition) ? 0 : SETTING_COST);
    if (is_sizing_fixed_input(search) && divides_fixed_count(search, number))
        move.cost -= LIKELY_BONUS;
    add_move(search, move);
    move.together = true;
    move.cost += TOGETHER_COST;
    add_move(search, move);
}

static void add_whole_moves(Search *search, int param, int part, const Numbers *numbers) {
    const double old = search->test->values[param].parts[part];
    for (int step = 1; step <= NEIGHBOURS; step++) {
        add_whole(search, param, part, old + step);
        add_whole(search, param, part, old - step);
    }
    for (int bits = 1; bits <= DOUBLINGS; bits++) {
        add_whole(search, param, part, ldexp(old, bits));
        add_whole(search, param, part, floor(ldexp(old, -bits)));
        add_whole(search, param, part, ldexp(ceil(ldexp(old, -bits)), bits));
        add_whole(search, param, part, ldexp(1, bits));
    }
    for (const double *number = numbers->items; number < numbers->items + numbers->count;
         number++) {
        for (int near = -1; near <= 1; near++)
            add_whole(search, param, part, *number + near);
        add_whole(search, param, part, -*number);
        for (int more = 0; more <= MULTIPLES && *number > 1; more++)
            add_whole(search, param, part, (floor(old / *number) + more) * *number);
    }
}

static void add_real_moves(Search *search, int param, const Numbers *numbers) {
    const double old = (double)search->test->values[param].real;
    for (int i = 0; i < numbers->count; i++) {
        const double number = numbers->items[i];
        const double tries[] = {number, -number, number / 2, number + 0.5, number - 0.5, -old};
        for (int j = 0; j < ASSAY_COUNT(tries); j++)
            add_move(search, (Move){param, .value.real = (float)tries[j] + 0.0F,
                                    .cost = SETTING_COST + 1 + j});
    }
}

static int compare_moves(const void *a, const void *b) {
    const Move *first = a;
    const Move *second = b;
    const int by_cost = (first->cost > second->cost) - (first->cost < second->cost);
    return by_cost ? by_cost : first->order - second->order;
}

static void list_moves(Search *search, unsigned params) {
    const Operator *op = search->test->op;
    Numbers numbers = search->constants;
    for (int i = 0; i < operator_param_count(&op->op); i++)
        for (int part = 0; part < param_part_count(op->op.params[i].kind) && params >> i & 1;
             part++)
            add_number(&numbers, search->test->values[i].parts[part]);
    search->move_count = 0;
    for (int i = 0; i < operator_param_count(&op->op); i++) {
        const AssayParam *param = &op->op.params[i];
        if (!(params >> i & 1))
            continue;
        if (param->preset)
            add_move(search, (Move){i, .value = op->presets[i], .cost = SETTING_COST + 1});
        Value choice;
        for (int number = 0; param_choice(param, number, &choice); number++)
            add_move(search, (Move){i, .value = choice, .cost = SETTING_COST + 2});
        if (param->kind == ASSAY_REAL)
            add_real_moves(search, i, &search->constants);
        else if (!param_has_choices(param))
            for (int part = 0; part < param_part_count(param->kind); part++)
                add_whole_moves(search, i, part, &numbers);
    }
    if (search->move_count > 0)
        qsort(search->moves, (size_t)search->move_count, sizeof(Move), compare_moves);
}

static void apply_move(const Move *move, const Operator *op, const Value *from, Value *to) {
    const int count = operator_param_count(&op->op);
    memcpy(to, from, (size_t)count * sizeof *to);
    to[move->param] = move->value;
    const bool is_size = is_size_param(&op->op.params[move->param]);
    for (int i = 0; i < count && move->together; i++) {
        if (i != move->param && !(is_size && is_size_param(&op->op.params[i])))
            continue;
        for (int part = 0; part < param_part_count(op->op.params[i].kind); part++)
            if (from[i].parts[part] == from[move->param].parts[move->part])
                to[i].parts[part] = move->value.parts[move->part];
    }
}

static int count_prime_factors(int number) {
    int count = 0;
    for (int factor = 2; factor <= number / factor; factor++)
        for (; number % factor == 0; number /= factor)
            count++;
    return count + (number > 1);
}

// A tensor's count is a product of sizes, and several may have to change. Each that is put right
// leaves fewer prime factors between the count and that of the kernel's fixed values.
static int distance_from_values(const FixedValues *values, const Plan *plan) {
    int distance = 0;
    for (int i = 0; values && i < ASSAY_MAX_TENSORS; i++) {
        const int wanted = (int)values->inputs[i].count;
        const int count = (int)assay_elements(plan->tensors[i].shape);
        if (wanted == 0 || (values->inputs[i].fills && count > 0))
            continue;
        const int shared = common_divisor(count, wanted);
        distance +=
            count == 0 ? CONDITION
                       : count_prime_factors(count / shared) + count_prime_factors(wanted / shared);
    }
    return assay_min(distance, CONDITION - 1);
}

// Its `unmet` says how far the case is from suiting the kernel. A case on which the expression has
// no value is as far as can be.
static Number judge(const Search *search, const Value *values, const Plan *plan) {
    Number holds;
    char *error = entry_try_support(search->kernel, search->test->op, values, plan, &holds);
    if (error)
        holds = (Number){.unmet = MOST_STEPS, .blamed = ~0U};
    free(error);
    if (holds.unmet > 0)
        holds.unmet =
            CONDITION * holds.unmet + distance_from_values(entry_values(search->kernel), plan);
    return holds;
}

static void move_to(Search *search, const Case *candidate, bool is_valid) {
    if (is_valid)
        *search->test = *candidate;
    else
        memcpy(search->test->values, candidate->values, sizeof candidate->values);
    search->is_valid = is_valid;
    search->holds = judge(search, search->test->values, &search->test->plan);
}

static bool resizes_fixed_input(const Search *search, const Plan *plan) {
    const FixedValues *values = entry_values(search->kernel);
    for (int i = 0; i < ASSAY_MAX_TENSORS; i++)
        if (values->inputs[i].numbers &&
            !shape_equal(plan->tensors[i].shape, search->test->plan.tensors[i].shape))
            return true;
    return false;
}

// With no condition left to meet, this looks for any change that makes the case valid.
static bool take_step(Search *search) {
    const int unmet = search->holds.unmet;
    // A condition on tensors can be judged only on a valid case, so any such is a step forward.
    const bool needs_plan = search->holds.blamed == ~0U;
    const int wanted = needs_plan && !search->is_valid ? unmet : assay_max(unmet - 1, 0);
    list_moves(search, unmet > 0 ? search->holds.blamed : ~0U);
    Case candidate = *search->test;
    const Move *invalid = NULL;
    int plans = 0;
    const bool sizes_fixed_input = is_sizing_fixed_input(search);
    int idle_moves[ASSAY_MAX_PARAMS][ASSAY_COUNT(candidate.values->parts)] = {0};
    for (const Move *move = search->moves; move < search->moves + search->move_count; move++) {
        int *idle = &idle_moves[move->param][move->part];
        if (*idle == MOST_IDLE_MOVES)
            continue;
        apply_move(move, candidate.op, search->test->values, candidate.values);
        if (!needs_plan && judge(search, candidate.values, &search->test->plan).unmet > wanted)
            continue;
        const bool is_valid = case_is_valid(search->links, &candidate);
        if (is_valid && sizes_fixed_input && !resizes_fixed_input(search, &candidate.plan)) {
            *idle += !param_has_choices(&candidate.op->op.params[move->param]);
        } else if (is_valid && judge(search, candidate.values, &candidate.plan).unmet <= wanted) {
            move_to(search, &candidate, true);
            return true;
        }
        invalid = invalid || needs_plan ? invalid : move;
        if (!needs_plan && unmet > 0 && ++plans == MOST_PLANS)
            break;
    }
    if (!invalid || unmet == 0)
        return false;
    apply_move(invalid, candidate.op, search->test->values, candidate.values);
    move_to(search, &candidate, false);
    return true;
}

bool fit_case(Link *links, Case *test, const Entry *kernel) {
    Search search = {.links = links, .kernel = kernel, .test = test};
    Case start = *test;
    move_to(&search, &start, case_is_valid(links, &start));
    add_constants(&search.constants, "0 1");
    add_constants(&search.constants, kernel->row.supports);
    for (int i = 0; kernel->binding && i < kernel->binding->define_count; i++)
        add_constants(&search.constants, kernel->binding->defines[i].text);
    for (int steps = 0; !(search.is_valid && search.holds.unmet == 0); steps++)
        if (steps == MOST_STEPS || !take_step(&search))
            break;
    free(search.moves);
    return search.is_valid && search.holds.unmet == 0;
}
