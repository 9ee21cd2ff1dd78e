// Shared by the files that evaluate expressions.
#ifndef ASSAY_CORE_EXPRESSION_PARSER_H
#define ASSAY_CORE_EXPRESSION_PARSER_H

#include "core/base.h"
#include "core/expression.h"

// `known` is false for whatever depends on a case, when there is none.
typedef struct {
    double value;
    bool is_real, known;
    const AssayParam *enum_param; // the enum or type that this is the value of
    char choice[WORD_SIZE];       // a word such as F32, whose meaning depends on the other operand
    int unmet;                    // as in Number, but 0 for a term that is no `and`
    unsigned blamed;
} Term;

typedef struct {
    const char *rest;
    const Scope *scope;
    char *error;
    int depth, steps;
    int unevaluated; // inside the side of `and`, `or` or `?:` that does not count
    unsigned reads;  // as in Number
} Parser;

static inline Term whole(double value) {
    return (Term){.value = value, .known = true};
}

// Keeps the first fault, and skips the rest of the text.
Term parser_fail(Parser *parser, const char *format, ...) ASSAY_PRINTF(2);
Term parser_unknown_name(Parser *parser, const char *name, const char *names);

// Steps over the token, if it comes next.
bool parser_accept(Parser *parser, const char *token);
void parser_read_name(Parser *parser, char name[WORD_SIZE]);

// The value of a name that has just been read, with any ".part" after it.
Term parser_read_variable(Parser *parser, const char name[WORD_SIZE]);

// A whole expression.
Term parse_conditional(Parser *parser);

// The number that a choice stands for in a parameter, or -1.
int param_choice_number(const AssayParam *param, const char *word);

#endif
