#include "tools/assay/forms/formulas.h"

#include "core/base.h"

#include <math.h>
#include <stdlib.h>

// `scope` has the operator's earlier formulas as its defines.
static int64_t *evaluate(const Probes *probes, Scope scope, const char *text) {
    int64_t *values = allocate((size_t)probes->count, sizeof *values);
    for (int i = 0; i < probes->count; i++) {
        scope.values = probes->cases[i].values;
        scope.tensors = probes->cases[i].plan.tensors;
        Number number;
        char *error = expression_evaluate(text, &scope, &number);
        // A value of 0 is no factor of any size, so a formula that fails is just never used.
        values[i] = error || !(fabs(number.value) < 0x1p31) ? 0 : (int64_t)number.value;
        free(error);
    }
    return values;
}

static void add_param(Quantities *quantities, const Probes *probes, int index) {
    const AssayParam *param = &probes->op->params[index];
    if (param->kind == ASSAY_REAL || param->kind == ASSAY_ENUM || param->kind == ASSAY_TYPE)
        return;
    const char *parts = param_part_names(param->kind);
    for (int part = 0; part < param_part_count(param->kind); part++) {
        char word[WORD_SIZE];
        Quantity quantity = {text_copy(param->name),
                             .values = allocate((size_t)probes->count, sizeof(int64_t))};
        if (next_word(&parts, word))
            text_append(&quantity.text, ".", "%s", word);
        for (int i = 0; i < probes->count; i++)
            quantity.values[i] = probes->cases[i].values[index].parts[part];
        LIST_ADD(*quantities, quantity);
    }
}

static void add_stated(Quantities *quantities, const Probes *probes) {
    LIST_OF(Define) named = {0};
    char *stated = text_copy(or_empty(probes->op->size_formulas));
    for (char *rest = stated, *formula; (formula = strsep(&rest, ";"));) {
        char *equals = strstr(formula, " = ");
        if (equals)
            *equals = '\0';
        Quantity quantity = {text_copy(text_trim(formula)),
                             equals ? text_copy(text_trim(equals + strlen(" = "))) : NULL};
        const Scope scope = {probes->op, .defines = named.items, .define_count = named.count};
        quantity.values = evaluate(probes, scope, equals ? quantity.definition : quantity.text);
        LIST_ADD(*quantities, quantity);
        if (equals)
            LIST_ADD(named, ((Define){quantity.text, quantity.definition}));
    }
    free(stated);
    free(named.items);
}

Quantities quantities_of(const Probes *probes) {
    Quantities quantities = {0};
    for (int i = 0; i < operator_param_count(probes->op); i++)
        add_param(&quantities, probes, i);
    if (probes->op->size_formulas)
        add_stated(&quantities, probes);
    return quantities;
}

void quantities_free(Quantities *quantities) {
    for (int i = 0; i < quantities->count; i++) {
        free(quantities->items[i].text);
        free(quantities->items[i].definition);
        free(quantities->items[i].values);
    }
    free(quantities->items);
}
