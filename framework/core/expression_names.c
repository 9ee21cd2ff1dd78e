// What the names in an expression stand for.
#include "core/expression_parser.h"

#include "core/tensor.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Term parser_unknown_name(Parser *parser, const char *name, const char *names) {
    char *advice = suggest_word(names, name);
    parser_fail(parser, "unknown name '%s'%s", name, advice);
    free(advice);
    return (Term){0};
}

// Reads ".part" after `owner`, and returns the part's place among `names`.
static int read_part(Parser *parser, const char *owner, const char *names) {
    if (!parser_accept(parser, ".")) {
        parser_fail(parser, "%s is not one number; write %s.%.*s or another of: %s", owner, owner,
                    (int)strcspn(names, " "), names, names);
        return 0;
    }
    char part[WORD_SIZE];
    parser_read_name(parser, part);
    const int place = find_word(names, part);
    if (place < 0)
        parser_unknown_name(parser, part, names);
    return assay_max(place, 0);
}

static Term read_tensor(Parser *parser, const char *name, int index) {
    const int part =
        read_part(parser, name,
                  "width height channels batches count stride plane_stride batch_stride offset");
    parser->reads = ~0U;
    if (!parser->scope->tensors)
        return (Term){0};
    const AssayTensor *tensor = &parser->scope->tensors[index];
    const AssayShape shape = tensor->shape;
    const double parts[] = {shape.width,
                            shape.height,
                            shape.channels,
                            shape.batches,
                            shape_volume(shape),
                            (double)tensor->stride,
                            (double)tensor->plane_stride,
                            (double)tensor->batch_stride,
                            (double)tensor->offset};
    return whole(parts[part]);
}

static Term read_param(Parser *parser, int index) {
    const AssayParam *param = &parser->scope->op->params[index];
    const Value value = parser->scope->values ? parser->scope->values[index] : (Value){0};
    const char *names = param->kind == ASSAY_SHAPE ? "width height channels batches count"
                                                   : param_part_names(param->kind);
    const int part = names ? read_part(parser, param->name, names) : 0;
    const int *parts = value.parts;
    Term term = whole(part < 4 ? parts[part] : (double)parts[0] * parts[1] * parts[2] * parts[3]);
    if (param->kind == ASSAY_REAL)
        term = (Term){.value = value.real, .is_real = true};
    if (param->kind == ASSAY_ENUM || param->kind == ASSAY_TYPE)
        term.enum_param = param;
    term.known = parser->scope->values && !(parser->scope->unknown >> index & 1);
    parser->reads |= 1U << index;
    return term;
}

int param_choice_number(const AssayParam *param, const char *word) {
    if (param->kind == ASSAY_ENUM)
        return find_word(param->choices, word);
    for (int type = 0; param->kind == ASSAY_TYPE && type < ASSAY_F64; type++)
        if (strcasecmp(assay_types[type].name, word) == 0)
            return type;
    return -1;
}

static Term read_define(Parser *parser, const Define *define) {
    const char *rest = parser->rest;
    parser->rest = define->text;
    const Term term = parse_conditional(parser);
    if (*parser->rest)
        return parser_fail(parser, "%s is '%s', which is not a number", define->name, define->text);
    parser->rest = parser->error ? "" : rest;
    return term;
}

static Term refuse_name(Parser *parser, const char *name) {
    const Scope *scope = parser->scope;
    char owner[WORD_SIZE];
    const int length = (int)strcspn(name, "_");
    snprintf(owner, sizeof owner, "%.*s", length, name);
    if (name[length] && operator_find_tensor(scope->op, owner) >= 0)
        return parser_fail(parser, "unknown name '%s'; outside C, write %s.%s", name, owner,
                           name + length + 1);
    char *names = operator_param_names(scope->op);
    char *tensors = operator_tensor_names(scope->op);
    text_append(&names, " ", "%s", tensors);
    for (int i = 0; i < scope->define_count; i++)
        text_append(&names, " ", "%s", scope->defines[i].name);
    for (int i = 0; i < operator_param_count(scope->op); i++)
        if (scope->op->params[i].kind == ASSAY_ENUM || scope->op->params[i].kind == ASSAY_TYPE)
            text_append(&names, " ", "%s", scope->op->params[i].choices);
    parser_unknown_name(parser, name, names);
    free(tensors);
    free(names);
    return (Term){0};
}

Term parser_read_variable(Parser *parser, const char name[WORD_SIZE]) {
    const Scope *scope = parser->scope;
    for (int i = 0; i < scope->define_count; i++)
        if (strcmp(scope->defines[i].name, name) == 0)
            return read_define(parser, &scope->defines[i]);
    // A parameter A and a tensor a may both exist; only a tensor needs a part after it.
    const int param = operator_find_param(scope->op, name);
    const int tensor = operator_find_tensor(scope->op, name);
    if (tensor >= 0 && (param < 0 || *parser->rest == '.'))
        return read_tensor(parser, name, tensor);
    if (param >= 0)
        return read_param(parser, param);
    const int constant = find_word("false true inf", name);
    if (constant >= 0)
        return constant < 2 ? whole(constant) : (Term){INFINITY, .is_real = true, .known = true};
    for (int i = 0; i < operator_param_count(scope->op); i++) {
        Term term = whole(param_choice_number(&scope->op->params[i], name));
        memcpy(term.choice, name, WORD_SIZE);
        if (term.value >= 0)
            return term;
    }
    for (int i = 0; i < scope->define_count; i++)
        if (strcasecmp(scope->defines[i].name, name) == 0)
            return read_define(parser, &scope->defines[i]);
    return refuse_name(parser, name);
}
