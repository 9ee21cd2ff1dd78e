// A condition is a few tests of single parameters joined by `and`, or the opposite of that.
#include "tools/assay/forms/conditions.h"

#include "core/base.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TESTS = 3 };

typedef enum { TEST_CHOICES, TEST_EQUAL, TEST_AT_LEAST, TEST_AT_MOST, TEST_KINDS } TestKind;

// One that every case which is to be let in passes.
typedef struct {
    int param;
    TestKind kind;
    double limit;
} Test;

typedef struct {
    const Probes *probes;
    Subset in, out; // `out` has those that no test has kept out yet
} Sides;

static double number_of(const Probes *probes, int probe, int param) {
    const Value *value = &probes->cases[probe].values[param];
    return probes->op->params[param].kind == ASSAY_REAL ? (double)value->real : value->parts[0];
}

static bool occurs(const Probes *probes, Subset subset, int param, double number) {
    for (int i = 0; i < subset.count; i++)
        if (number_of(probes, subset.items[i], param) == number)
            return true;
    return false;
}

static bool passes(const Sides *sides, Test test, int probe) {
    const double number = number_of(sides->probes, probe, test.param);
    if (test.kind == TEST_CHOICES)
        return occurs(sides->probes, sides->in, test.param, number);
    if (test.kind == TEST_EQUAL)
        return number == test.limit;
    return test.kind == TEST_AT_LEAST ? number >= test.limit : number <= test.limit;
}

// Returns false if the parameter allows no such test. A limit is trusted only if a case just beyond
// it has been seen.
static bool make_test(const Sides *sides, Test *test) {
    const AssayParam *param = &sides->probes->op->params[test->param];
    if (param_has_choices(param) || test->kind == TEST_CHOICES)
        return param_has_choices(param) && test->kind == TEST_CHOICES;
    double least = INFINITY;
    double most = -INFINITY;
    for (int i = 0; i < sides->in.count; i++) {
        least = fmin(least, number_of(sides->probes, sides->in.items[i], test->param));
        most = fmax(most, number_of(sides->probes, sides->in.items[i], test->param));
    }
    test->limit = test->kind == TEST_AT_MOST ? most : least;
    if (test->kind == TEST_EQUAL)
        return param_part_count(param->kind) == 1 && least == most;
    return param->kind == ASSAY_INT && occurs(sides->probes, sides->out, test->param,
                                              test->kind == TEST_AT_MOST ? most + 1 : least - 1);
}

static int count_kept_out(const Sides *sides, Test test) {
    int count = 0;
    for (int i = 0; i < sides->out.count; i++)
        count += !passes(sides, test, sides->out.items[i]);
    return count;
}

// Returns false if no test keeps out any more.
static bool choose_test(const Sides *sides, Test *best) {
    int most = 0;
    for (int param = 0; param < operator_param_count(sides->probes->op); param++) {
        for (TestKind kind = 0; kind < TEST_KINDS; kind++) {
            Test test = {param, kind};
            const int count = make_test(sides, &test) ? count_kept_out(sides, test) : 0;
            if (count > most) {
                most = count;
                *best = test;
            }
        }
    }
    return most > 0;
}

// Lists the choices that are let in or those that are not, whichever are fewer. To be freed.
static char *describe_choices(const Sides *sides, int index, bool stands_alone) {
    const AssayParam *param = &sides->probes->op->params[index];
    if (param->kind == ASSAY_BOOL)
        return text_format(occurs(sides->probes, sides->in, index, 1) ? "%s" : "not %s",
                           param->name);
    char *lists[2] = {0};
    int counts[2] = {0};
    char word[WORD_SIZE];
    for (const char *rest = param->choices; next_word(&rest, word);) {
        Value value;
        free(value_parse(param, word, &value));
        const double number = param->kind == ASSAY_REAL ? (double)value.real : value.parts[0];
        const bool is_in = occurs(sides->probes, sides->in, index, number);
        text_append(&lists[is_in], is_in ? " or " : " and ", is_in ? "%s == %s" : "%s != %s",
                    param->name, word);
        counts[is_in]++;
    }
    const bool lists_in = counts[true] <= counts[false];
    char *text =
        text_format(lists_in && counts[true] > 1 && !stands_alone ? "(%s)" : "%s", lists[lists_in]);
    free(lists[false]);
    free(lists[true]);
    return text;
}

static void add_test(char **text, Sides *sides, Test test) {
    static const char *const SIGNS[] = {
        [TEST_EQUAL] = "==", [TEST_AT_LEAST] = ">=", [TEST_AT_MOST] = "<="};
    int left = 0;
    for (int i = 0; i < sides->out.count; i++)
        if (passes(sides, test, sides->out.items[i]))
            sides->out.items[left++] = sides->out.items[i];
    sides->out.count = left;
    const char *name = sides->probes->op->params[test.param].name;
    char *words = test.kind == TEST_CHOICES
                      ? describe_choices(sides, test.param, !*text && left == 0)
                      : text_format("%s %s %.9g", name, SIGNS[test.kind], test.limit);
    text_append(text, " and ", "%s", words);
    free(words);
}

// The tests that pick out the cases for which `holds` is as `wanted`, to be freed; or NULL.
static char *find_tests(const Probes *probes, Subset subset, const bool *holds, bool wanted) {
    Sides sides = {probes};
    for (int i = 0; i < subset.count; i++) {
        Subset *side = holds[subset.items[i]] == wanted ? &sides.in : &sides.out;
        LIST_ADD(*side, subset.items[i]);
    }
    char *text = NULL;
    Test test = {0};
    for (int i = 0; i < MOST_TESTS && choose_test(&sides, &test); i++)
        add_test(&text, &sides, test);
    free(sides.in.items);
    free(sides.out.items);
    if (sides.out.count == 0)
        return text;
    free(text);
    return NULL;
}

char *condition_find(const Probes *probes, Subset subset, const bool *holds) {
    int count = 0;
    for (int i = 0; i < subset.count; i++)
        count += holds[subset.items[i]];
    if (count == 0 || count == subset.count)
        return text_copy(count == 0 ? NEVER : ALWAYS);
    char *text = find_tests(probes, subset, holds, true);
    char *opposite = text ? NULL : find_tests(probes, subset, holds, false);
    if (opposite)
        text = text_format("not (%s)", opposite);
    free(opposite);
    return text;
}
