// Reads the form that cases have on the command line.
#include "runner/cases/suites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const AssayOperator *op;
    const char *origin;
} Reader;

// "64..1024", with "+8" or "*2" after it.
static bool parse_range(char *text, Range *range) {
    char *dots = strstr(text, "..");
    char *end;
    *dots = '\0';
    *range = (Range){strtod(text, &end), .step = 1};
    bool valid = end != text && !*text_trim(end);
    range->to = strtod(dots + 2, &end);
    valid &= end != dots + 2;
    end = text_trim(end);
    if (*end == '+' || *end == '*') {
        range->multiplies = *end == '*';
        range->step = strtod(end + 1, &end);
    }
    *dots = '.';
    return valid && !*end && isfinite(range->from + range->to + range->step);
}

static const Generator *read_scalar(const Reader *reader, int param, int part, char *text) {
    const bool is_range = strstr(text, "..") != NULL;
    Range range;
    if (is_range && !parse_range(text, &range))
        die("%s: '%s' is not a range such as 64..1024+8 or 1..4096*2", reader->origin, text);
    char *error = NULL;
    const Generator *generator = is_range ? generator_range(reader->op, param, part, range, &error)
                                          : generator_value(reader->op, param, part, text, &error);
    if (error)
        die("%s: %s", reader->origin, error);
    return generator;
}

// Each dimension may be swept, as in "64..256+64x1080".
static const Generator *read_value(const Reader *reader, int param, char *text) {
    const int part_count = param_part_count(reader->op->params[param].kind);
    if (part_count == 1 || !strstr(text, "..") || !strpbrk(text, "xX"))
        return read_scalar(reader, param, WHOLE_VALUE, text);
    Generator *product = generator_new(GENERATE_PRODUCT, param, WHOLE_VALUE);
    for (int part = 0; text; part++) {
        if (part == part_count)
            die("%s: %s has at most %d parts", reader->origin, reader->op->params[param].name,
                part_count);
        generator_add(product, read_scalar(reader, param, part, text_trim(strsep(&text, "xX"))));
    }
    return product;
}

static const Generator *read_values(const Reader *reader, int param, char *text) {
    const AssayParam *params = reader->op->params;
    const int source = operator_find_param(reader->op, text);
    if (source >= 0 && source != param && params[source].kind == params[param].kind &&
        !params[param].choices) {
        Generator *same = generator_new(GENERATE_SAME, param, WHOLE_VALUE);
        same->source = source;
        return same;
    }
    Generator *list = generator_new(GENERATE_CONCAT, param, WHOLE_VALUE);
    while (text)
        generator_add(list, read_value(reader, param, text_trim(strsep(&text, ","))));
    return list;
}

// A parameter that follows another must be set after it.
static Generator *join_in_order(const Reader *reader, const Generator **typed, int count) {
    Generator *product = generator_new(GENERATE_PRODUCT, 0, WHOLE_VALUE);
    unsigned waiting = 0;
    for (int i = 0; i < count; i++)
        waiting |= 1U << typed[i]->param;
    const unsigned given = waiting;
    for (int round = 0; round < count; round++) {
        for (int i = 0; i < count; i++) {
            const Generator *next = typed[i];
            const bool blocked =
                next->kind == GENERATE_SAME &&
                (waiting >> next->source & 1 ||
                 !(given >> next->source & 1 || reader->op->params[next->source].preset));
            if (waiting >> next->param & 1 && !blocked) {
                generator_add(product, next);
                waiting &= ~(1U << next->param);
            }
        }
    }
    if (waiting)
        die("%s: %s follows a parameter that has no value", reader->origin,
            reader->op->params[__builtin_ctz(waiting)].name);
    return product;
}

Suite suite_from_text(const char *text, const char *origin) {
    char *copy = text_copy(text);
    char *rest = copy;
    const char *name = text_trim(strsep(&rest, "@"));
    if (strchr(name, '/'))
        die("%s: give the operator alone before the '@', and choose the kernel with --filter",
            origin);
    const Operator *op = catalogue_demand(name, origin);
    const Reader reader = {&op->op, origin};
    const Generator *typed[ASSAY_MAX_PARAMS];
    int count = 0;
    for (char *pair; (pair = strsep(&rest, ":"));) {
        const char *key = text_trim(strsep(&pair, "="));
        if (!*key && !pair)
            continue;
        const int param = operator_find_param(&op->op, key);
        if (param < 0)
            die("%s: %s has no parameter '%s'%s", origin, op->op.name, key,
                suggest_word(operator_param_names(&op->op), key));
        if (!pair)
            die("%s: %s needs '=' and a value", origin, key);
        for (int i = 0; i < count; i++)
            if (typed[i]->param == param)
                die("%s: %s is given twice", origin, key);
        typed[count++] = read_values(&reader, param, text_trim(pair));
    }
    free(copy);
    Suite suite = {op, CUSTOM_SUITE, origin, MODE_ALL, join_in_order(&reader, typed, count)};
    if (suite.generator->count > MAX_SUITE_CASES)
        die("%s gives more than %d cases, the limit", origin, MAX_SUITE_CASES);
    suite.purpose = suite.generator->count == 1 ? PURPOSE_SINGLE : PURPOSE_GENERAL;
    return suite;
}
