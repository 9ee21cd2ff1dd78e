// Guesses the operator, and the settings that the kernel takes for granted.
#include "tools/assay/draft/draft.h"

#include "validation/runner/fit.h"

#include <stdlib.h>

// A shorter choice, such as the N of a broadcast, would be found in any name.
enum { SHORTEST_CHOICE = 3 };

// What kernels are often called, and what Assay calls that.
static const char *const SYNONYMS[][2] = {
    {"matmul sgemm hgemm mulmat", "gemm"},
    {"add vadd", "arithmetic addition"},
    {"mul vmul multiply", "elementwise product"},
    {"vmax maximum", "elementwise maximum"},
    {"cpy", "copy"},
    {"rndd vrndd", "floor"},
    {"sigmoid vsigmoid", "logistic"},
    {"softplus", "soft relu"},
    {"lrelu vlrelu", "leaky relu"},
    {"hswish vhswish", "hard swish"},
    {"sqr vsqr", "square"},
    {"vabs", "abs"},
    {"vsqrt", "sqrt"},
    {"vtanh", "tanh"},
    {"invert", "bitwise not"},
    {"maxpool", "pooling max"},
    {"avgpool", "pooling avg"},
    {"fp16", "f16"},
    {"fp32", "f32"},
};

const char *hints_of(const char *entry) {
    const char *words = words_of(entry);
    const char *hints = words;
    char word[WORD_SIZE];
    for (int i = 0; i < ASSAY_COUNT(SYNONYMS); i++)
        for (const char *rest = SYNONYMS[i][0]; next_word(&rest, word);)
            if (words_spell(words, word))
                hints = lasting("%s %s", hints, SYNONYMS[i][1]);
    return hints;
}

// The length of the longest choice that the hints spell, or 0.
static size_t find_choice(const AssayParam *param, const char *hints, Value *value) {
    size_t longest = 0;
    char word[WORD_SIZE];
    for (const char *rest = param->choices; next_word(&rest, word);) {
        if (strlen(word) >= SHORTEST_CHOICE && strlen(word) > longest && words_spell(hints, word)) {
            longest = strlen(word);
            free(value_parse(param, word, value));
        }
    }
    return longest;
}

// A name counts for more than one of the functions that an operator offers.
static size_t score(const AssayOperator *op, const char *hints) {
    const size_t length =
        strlen(op->name) - (text_ends_with(op->name, "Layer") ? strlen("Layer") : 0);
    if (words_spell(hints, lasting("%.*s", (int)length, op->name)))
        return WORD_SIZE + length;
    const int function = operator_find_param(op, "Function");
    return function < 0 ? 0 : find_choice(&op->params[function], hints, &(Value){0});
}

const Operator *guess_operator(const char *hints) {
    const Operator *best = NULL;
    size_t most = 0;
    for (int i = 0; i < catalogue.operator_count; i++) {
        const size_t points = score(&catalogue.operators[i]->op, hints);
        best = points > most ? catalogue.operators[i] : best;
        most = points > most ? points : most;
    }
    return best;
}

void guess_settings(Draft *draft) {
    const AssayOperator *op = &draft->op->op;
    for (int i = 0; i < operator_param_count(op); i++) {
        draft->settings[i] = draft->op->presets[i];
        if (!op->params[i].preset)
            param_choice(&op->params[i], 0, &draft->settings[i]);
        find_choice(&op->params[i], draft->hints, &draft->settings[i]);
    }
}

bool draft_has_trait(const Draft *draft, int tensor, TensorTrait trait) {
    const char *condition = draft->forms.tensors[tensor].conditions[trait];
    Number holds = {trait == TRAIT_PRESENT};
    if (condition)
        free(expression_evaluate(condition, &(Scope){&draft->op->op, draft->settings}, &holds));
    return holds.value != 0;
}

static bool is_quantised(const Draft *draft) {
    const AssayOperator *op = &draft->op->op;
    bool has_choice = false;
    for (int i = 0; i < operator_param_count(op); i++) {
        if (op->params[i].kind != ASSAY_TYPE)
            continue;
        if (assay_types[draft->settings[i].parts[0]].is_quantised)
            return true;
        has_choice |= strstr(or_empty(op->params[i].choices), "QASYMM") != NULL;
    }
    return !has_choice;
}

// Whether any kernel is right for all values of the parameter.
static bool is_harmless(const Draft *draft, const char *name) {
    const AssayOperator *op = &draft->op->op;
    for (int i = 0; i < operator_tensor_count(op); i++) {
        char *const *conditions = draft->forms.tensors[i].conditions;
        if (text_equal(conditions[TRAIT_CONSTANT], name) ||
            text_equal(conditions[TRAIT_IN_PLACE], name))
            return true;
    }
    if (text_equal(name, "Layout"))
        return draft->is_flat;
    return (text_ends_with(name, "Scale") || text_ends_with(name, "Offset")) &&
           !is_quantised(draft);
}

static void require_whole_setting(Draft *draft, const AssayParam *param, const Value *value) {
    char text[VALUE_TEXT_SIZE];
    value_format(param, value, text);
    if (param->kind == ASSAY_BOOL)
        texts_add_format(&draft->conditions, value->parts[0] ? "%s" : "not %s", param->name);
    else if (param->preset || param->choices)
        texts_add_format(&draft->conditions, "%s == %s", param->name, text);
    else
        texts_add_format(&draft->doubts, "no argument is known to give %s", param->name);
}

// A shape with no default is taken to be 1 along whatever the kernel is not told.
static void require_parts(Draft *draft, int index) {
    const AssayParam *param = &draft->op->op.params[index];
    const char *parts = param_part_names(param->kind);
    char part[WORD_SIZE];
    for (int i = 0; next_word(&parts, part); i++) {
        if (draft->passed[index] >> i & 1)
            continue;
        if (!param->preset && i == 0)
            texts_add_format(&draft->doubts, "no argument is known to give %s.%s", param->name,
                             part);
        else
            texts_add_format(&draft->conditions, "%s.%s == %d", param->name, part,
                             param->preset ? draft->settings[index].parts[i] : 1);
    }
}

void require_settings(Draft *draft) {
    const AssayOperator *op = &draft->op->op;
    for (int i = 0; i < operator_param_count(op); i++) {
        const AssayParam *param = &op->params[i];
        if (param_part_count(param->kind) > 1)
            require_parts(draft, i);
        else if (!draft->passed[i] && !is_harmless(draft, param->name))
            require_whole_setting(draft, param, &draft->settings[i]);
    }
}
