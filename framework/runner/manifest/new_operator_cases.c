// Makes suites from a new operator's parameters, where its manifest gives none. The validator
// builds all its other cases from these.
#include "runner/manifest/new_operator.h"

#include "core/tensor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SEARCHES = 40000, SEARCH_POWERS = 12, MOST_DOUBLINGS = 40 };

// The sizes of the first case, from which edges are swept, and of the others.
static const int SIZES[][ASSAY_MAX_AXES + 1] = {
    {19, 11, 9, 3}, {1, 1, 1, 1}, {67, 5, 2, 2}, {2, 33, 7, 3}, {64, 16, 8, 4}};

// For a parameter that has no default, and is no size.
static const double SOME_WHOLE = 3, SOME_REAL = 0.7;

typedef struct {
    double bytes, flops;
} Budget;

static const Budget SMALL = {1e6, 1e7}, TYPICAL = {1 << 23, 1 << 28};

typedef struct {
    Value values[ASSAY_MAX_PARAMS];
} Point;

static bool fits(const Definition *definition, const Point *point, Budget budget) {
    Plan plan;
    if (!definition_plan(definition, point->values, &plan))
        return false;
    double bytes = 0;
    for (int i = 0; i < operator_tensor_count(&definition->op); i++)
        bytes += (double)assay_bytes(&plan.tensors[i]);
    return bytes <= budget.bytes && plan.flops <= budget.flops;
}

static Value nearest_value(const AssayParam *param, double number) {
    double low;
    double high;
    param_range(param, &low, &high);
    const double nearest = fmin(fmax(number, low), high);
    return param->kind == ASSAY_REAL ? (Value){.real = (float)nearest} : (Value){{(int)nearest}};
}

// Returns false past the last.
static bool choice_value(const AssayParam *param, int place, Value *value) {
    char word[WORD_SIZE];
    const char *rest = param->kind == ASSAY_BOOL ? "false true" : param->choices;
    for (int i = 0; i <= place; i++)
        if (!next_word(&rest, word))
            return false;
    free(value_parse(param, word, value));
    return true;
}

static int find_axis(const AssayOperator *op, int param) {
    for (int axis = 0; axis < ASSAY_MAX_AXES; axis++)
        if (text_equal(op->axes[axis], op->params[param].name))
            return axis;
    return -1;
}

static Point point_with_sizes(const NewOperator *defined, const int *sizes) {
    const AssayOperator *op = &defined->definition.op;
    Point point = {0};
    for (int i = 0; i < operator_param_count(op); i++) {
        const AssayParam *param = &op->params[i];
        const int axis = find_axis(op, i);
        if (axis >= 0)
            point.values[i] = nearest_value(param, sizes[axis]);
        else if (!value_preset(param, &point.values[i]))
            point.values[i] = nearest_value(param, param->kind == ASSAY_REAL ? SOME_REAL
                                                   : defined->sizes >> i & 1 ? sizes[ASSAY_MAX_AXES]
                                                                             : SOME_WHOLE);
    }
    return point;
}

// Small numbers and round ones come often.
static Value draw_value(const AssayParam *param, int most_power, AssayRandom *random) {
    Value value = {0};
    if (param_has_choices(param)) {
        const int count = param->choices ? count_words(param->choices) : 2;
        choice_value(param, (int)assay_random_int(random, 0, count - 1), &value);
        return value;
    }
    const int64_t power = assay_random_int(random, 0, most_power);
    const int64_t factor =
        assay_random_int(random, 1, 1LL << assay_random_int(random, 0, most_power - power));
    return nearest_value(param, (double)(factor << power));
}

// Changes some parameters, but not the one that is `kept`, until the case is valid. The search goes
// from small values to large ones.
static bool make_valid(const Definition *definition, Point *point, int kept, Budget budget) {
    const Point start = *point;
    AssayRandom random = {0};
    for (int search = 0; search < SEARCHES; search++) {
        if (fits(definition, point, budget))
            return true;
        *point = start;
        for (int i = 0; i < operator_param_count(&definition->op); i++)
            if (i != kept && assay_random_bits(&random) % 2)
                point->values[i] = draw_value(&definition->op.params[i],
                                              5 + search * SEARCH_POWERS / SEARCHES, &random);
    }
    return false;
}

static void append_case(char **text, const AssayOperator *op, const Point *point) {
    for (int i = 0; i < operator_param_count(op); i++) {
        char value[VALUE_TEXT_SIZE];
        value_format(&op->params[i], &point->values[i], value);
        text_append(text, i ? ", " : "    - {", "%s: %s", op->params[i].name, value);
    }
    text_append(text, "", "}\n");
}

// Each choice, or the ends of a range that has both.
static bool setting_value(const AssayParam *param, int place, Value *value) {
    if (param_has_choices(param))
        return choice_value(param, place, value);
    *value = nearest_value(param, place == 0 ? param->min : param->max);
    return place < 2 && param->min < param->max && fmax(-param->min, param->max) < MAX_ELEMENTS;
}

static void append_small_suite(char **text, const NewOperator *defined, const Point *first) {
    const Definition *definition = &defined->definition;
    const AssayOperator *op = &definition->op;
    text_append(text, "", "  Small:\n");
    append_case(text, op, first);
    for (int i = 1; i < ASSAY_COUNT(SIZES); i++) {
        Point point = point_with_sizes(defined, SIZES[i]);
        if (make_valid(definition, &point, -1, SMALL))
            append_case(text, op, &point);
    }
    for (int i = 0; i < operator_param_count(op); i++) {
        Point point = *first;
        for (int place = 0;
             find_axis(op, i) < 0 && setting_value(&op->params[i], place, &point.values[i]);
             place++) {
            if (make_valid(definition, &point, i, SMALL))
                append_case(text, op, &point);
            point = *first;
        }
    }
}

// Doubles all axes together, for those that must stay equal, and then one at a time.
static Point grow(const Definition *definition, Point point) {
    const AssayOperator *op = &definition->op;
    for (int axis = -1; axis < ASSAY_MAX_AXES; axis++) {
        for (int doubling = 0; doubling < MOST_DOUBLINGS; doubling++) {
            Point larger = point;
            for (int i = 0; i < operator_param_count(op); i++)
                if (find_axis(op, i) >= 0 && (axis < 0 || find_axis(op, i) == axis))
                    larger.values[i] =
                        nearest_value(&op->params[i], 2.0 * point.values[i].parts[0]);
            if (!fits(definition, &larger, TYPICAL))
                break;
            point = larger;
        }
    }
    return point;
}

// A dataset's text with the suites that the document lacks, to be freed.
static char *make_suites(const NewOperator *defined) {
    const Definition *definition = &defined->definition;
    const Node *validation = node_get(defined->document, "validation");
    char *text = text_format("operator: %s\n", definition->op.name);
    Point first = point_with_sizes(defined, SIZES[0]);
    Point round = point_with_sizes(defined, (const int[]){16, 16, 16, 4});
    if (!make_valid(definition, &first, -1, TYPICAL)) {
        Plan plan;
        first = point_with_sizes(defined, SIZES[0]);
        if (!validation)
            node_fail(defined->document,
                      "no valid case of %s was found, so give some under `validation`: %s",
                      definition->op.name,
                      definition_plan(definition, first.values, &plan) ? "all are large"
                                                                       : plan.refusal);
        return text;
    }
    if (!node_get(validation, "Edges")) {
        text_append(&text, "", "validation:\n  Edges:\n");
        append_case(&text, &definition->op, &first);
    }
    if (!validation)
        append_small_suite(&text, defined, &first);
    if (!node_get(defined->document, "benchmark")) {
        const Point typical =
            grow(definition, make_valid(definition, &round, -1, TYPICAL) ? round : first);
        text_append(&text, "", "benchmark:\n  Typical:\n");
        append_case(&text, &definition->op, &typical);
    }
    return text;
}

const Node *new_operator_suites(const NewOperator *defined) {
    const char *text = keep_forever(make_suites(defined));
    const Node *made = yaml_parse(defined->document->file, text, strlen(text))->items[0];
    const Node *const documents[] = {node_select(defined->document, "sets validation benchmark",
                                                 node_select(made, "operator", NULL)),
                                     made};
    const Node list = {NODE_LIST, made->file, defined->document->line,
                       .items = keep_forever(duplicate(documents, sizeof documents)),
                       .count = ASSAY_COUNT(documents)};
    return keep_forever(duplicate(&list, sizeof list));
}
