// Reads the parameters of a new operator.
#include "runner/manifest/new_operator.h"

#include "core/tensor.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// One place is kept for the seed of a `draw`.
enum { MOST_PARAMS = ASSAY_MAX_PARAMS - 1 };

// Datasets and expressions have uses for these.
static const char RESERVED[] =
    "zip combine concat and or not min max ceildiv roundup true false inf";

int find_element_type(const char *name) {
    for (int type = 0; type < ASSAY_TYPE_COUNT; type++)
        if (type != ASSAY_F64 && strcasecmp(assay_types[type].name, name) == 0)
            return type;
    return -1;
}

static AssayParamKind kind_of_choice(const char *text) {
    char *end;
    const double number = strtod(text, &end);
    if (!*end && isfinite(number))
        return strspn(text, "+-0123456789") == strlen(text) ? ASSAY_INT : ASSAY_REAL;
    return find_element_type(text) >= 0 ? ASSAY_TYPE : ASSAY_ENUM;
}

static AssayParamKind kind_of_choices(const Node *list, const char *name) {
    unsigned kinds = 0;
    for (int i = 0; i < list->count; i++)
        kinds |= 1U << kind_of_choice(node_text(list->items[i], name));
    if (kinds & 1U << ASSAY_ENUM || (kinds & 1U << ASSAY_TYPE && kinds != 1U << ASSAY_TYPE))
        return ASSAY_ENUM;
    return kinds & 1U << ASSAY_TYPE   ? ASSAY_TYPE
           : kinds & 1U << ASSAY_REAL ? ASSAY_REAL
                                      : ASSAY_INT;
}

// A number is spelled as a case's name spells it.
static void spell_choice(const AssayParam *param, const Node *node, char text[VALUE_TEXT_SIZE]) {
    if (param->kind == ASSAY_ENUM || param->kind == ASSAY_TYPE) {
        *stpncpy(text, node_short_name(node, param->name), VALUE_TEXT_SIZE - 1) = '\0';
        return;
    }
    Value value;
    const char *error = value_parse(param, node->text, &value);
    if (error)
        node_fail(node, "%s", error);
    value_format(param, &value, text);
}

static void read_choices(AssayParam *param, const Node *list) {
    if (list->count == 0)
        node_fail(list, "%s has no choices", param->name);
    param->kind = kind_of_choices(list, param->name);
    char *choices = NULL;
    for (int i = 0; i < list->count; i++) {
        char text[VALUE_TEXT_SIZE];
        spell_choice(param, list->items[i], text);
        if (find_word(choices, text) >= 0)
            node_fail(list->items[i], "%s has the choice %s twice", param->name, text);
        text_append(&choices, " ", "%s", text);
    }
    param->choices = keep_forever(choices);
    param->preset = list->items[0]->text;
}

static void read_kind(AssayParam *param, const Node *type) {
    static const AssayParamKind KINDS[] = {ASSAY_INT, ASSAY_REAL, ASSAY_BOOL};
    if (type->kind == NODE_LIST) {
        read_choices(param, type);
        return;
    }
    const int place = find_word("whole real bool", node_text(type, param->name));
    if (place < 0)
        node_fail(type, "the type of %s is whole, real, bool or a list of choices, not '%s'",
                  param->name, type->text);
    param->kind = KINDS[place];
    param->preset = param->kind == ASSAY_BOOL ? "false" : NULL;
}

static double read_limit(const AssayParam *param, const Node *node, double if_absent) {
    if (!node)
        return if_absent;
    if (param_has_choices(param))
        node_fail(node, "%s has choices, so it takes no min or max", param->name);
    Value value;
    const char *error = value_parse(param, node_text(node, param->name), &value);
    if (error)
        node_fail(node, "%s", error);
    return param->kind == ASSAY_REAL ? node_number(node, param->name) : value.parts[0];
}

static void read_limits(AssayParam *param, const Node *map) {
    const Node *min = node_get(map, "min");
    const Node *max = node_get(map, "max");
    if (!min && !max)
        return;
    const double widest = param->kind == ASSAY_REAL ? FLT_MAX : MAX_ELEMENTS;
    const double low = read_limit(param, min, -widest);
    const double high = read_limit(param, max, widest);
    if (low > high)
        node_fail(map, "the min of %s is above its max", param->name);
    param->min = low;
    param->max = high;
    // Limits that are both 0 would stand for none.
    if (low == 0 && high == 0)
        param->choices = "0";
    if (min && max && param->kind == ASSAY_REAL)
        param->fuzz = fmax(-low, high);
}

// `Name: TYPE` is short for `Name: {type: TYPE}`, and `Name:` for a whole number.
static AssayParam read_param(const Node *name, const Node *body) {
    AssayParam param = {node_short_name(name, "parameters"), ASSAY_INT};
    if (find_word(RESERVED, param.name) >= 0 || text_equal(param.name, "seed"))
        node_fail(name, "parameters: the name %s is reserved", param.name);
    if (body->kind == NODE_MAP)
        node_check_keys(body, "type min max default");
    const Node *type = body->kind == NODE_MAP ? node_get(body, "type") : body;
    if (type && !text_equal(type->text, ""))
        read_kind(&param, type);
    read_limits(&param, body);
    const Node *preset = node_get(body, "default");
    if (!preset)
        return param;
    param.preset = node_text(preset, "default");
    const char *error = value_parse(&param, param.preset, &(Value){0});
    if (error)
        node_fail(preset, "default: %s", error);
    return param;
}

void new_operator_read_params(NewOperator *defined) {
    const Node *params = demand_key(defined->document, "parameters");
    node_expect_map(params, "parameters");
    if (params->count < 1 || params->count > MOST_PARAMS)
        node_fail(params, "an operator has from 1 to %d parameters", MOST_PARAMS);
    for (int i = 0; i < params->count; i++)
        defined->definition.op.params[i] = read_param(params->keys[i], params->items[i]);
}

static bool is_free_whole(const AssayParam *param) {
    return param->kind == ASSAY_INT && !param->choices;
}

// A size with no `min` starts at 1, or at its default if that is less.
static void limit_size(AssayParam *param) {
    double low;
    double high;
    param_range(param, &low, &high);
    Value preset = {{1}};
    value_preset(param, &preset);
    if (low == -MAX_ELEMENTS && high >= 1) {
        param->min = assay_min(preset.parts[0], 1);
        param->max = high;
    }
}

void new_operator_read_axes(NewOperator *defined) {
    AssayOperator *op = &defined->definition.op;
    const Node *axes = node_get(defined->document, "axes");
    for (int i = 0, found = 0; i < operator_param_count(op); i++) {
        if (!(defined->sizes >> i & 1) || !is_free_whole(&op->params[i]))
            continue;
        limit_size(&op->params[i]);
        if (!axes && found < ASSAY_MAX_AXES)
            op->axes[found++] = op->params[i].name;
    }
    if (node_item_count(axes) > ASSAY_MAX_AXES)
        node_fail(axes, "an operator has at most %d axes", ASSAY_MAX_AXES);
    for (int i = 0; i < node_item_count(axes); i++) {
        const Node *axis = node_item(axes, i);
        const int param = operator_find_param(op, node_text(axis, "axes"));
        if (param < 0 || !is_free_whole(&op->params[param]))
            node_fail(axis, "axes: '%s' is no whole parameter without choices", axis->text);
        op->axes[i] = op->params[param].name;
    }
}
