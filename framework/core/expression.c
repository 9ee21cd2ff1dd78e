// A recursive-descent parser that evaluates as it reads.
#include "core/expression.h"

#include "core/base.h"
#include "core/tensor.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 64, MAX_STEPS = 100000 };

// `known` is false for whatever depends on a case, when there is none.
typedef struct {
    double value;
    bool is_real, known;
    const AssayParam *enum_param; // the enum or type that this is the value of
    char choice[WORD_SIZE];       // a word such as F32, whose meaning depends on the other operand
} Term;

typedef struct {
    const char *rest;
    const Scope *scope;
    char *error;
    int depth, steps;
    int unevaluated; // inside the side of `and`, `or` or `?:` that does not count
} Parser;

static Term parse_conditional(Parser *parser);

ASSAY_PRINTF(2) static Term fail(Parser *parser, const char *format, ...) {
    va_list args;
    va_start(args, format);
    if (!parser->error)
        parser->error = text_vformat(format, args);
    va_end(args);
    parser->rest = "";
    return (Term){0};
}

static Term whole(double value) {
    return (Term){.value = value, .known = true};
}

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool accept(Parser *parser, const char *token) {
    parser->rest += strspn(parser->rest, " \t\r\n");
    const size_t length = strlen(token);
    if (strncasecmp(parser->rest, token, length) != 0)
        return false;
    const char next = parser->rest[length];
    const bool runs_on = is_name_character(*token)
                             ? is_name_character(next)
                             : length == 1 && strchr("&|<>", *token) && next == *token;
    if (!runs_on)
        parser->rest += length;
    return !runs_on;
}

static Term unexpected(Parser *parser, const char *wanted) {
    return *parser->rest ? fail(parser, "expected %s at '%.40s'", wanted, parser->rest)
                         : fail(parser, "expected %s at the end", wanted);
}

static void expect(Parser *parser, const char *token) {
    const char quoted[] = {'\'', *token, '\'', '\0'};
    if (!accept(parser, token))
        unexpected(parser, quoted);
}

static void read_name(Parser *parser, char name[WORD_SIZE]) {
    int length = 0;
    for (; is_name_character(*parser->rest); parser->rest++)
        if (length < WORD_SIZE - 1)
            name[length++] = *parser->rest;
    name[length] = '\0';
}

static Term unknown_name(Parser *parser, const char *name, const char *names) {
    char *advice = suggest_word(names, name);
    fail(parser, "unknown name '%s'%s", name, advice);
    free(advice);
    return (Term){0};
}

// Reads ".part" after `owner`, and returns the part's place among `names`.
static int read_part(Parser *parser, const char *owner, const char *names) {
    if (!accept(parser, ".")) {
        fail(parser, "%s is not one number; write %s.%.*s or another of: %s", owner, owner,
             (int)strcspn(names, " "), names, names);
        return 0;
    }
    char part[WORD_SIZE];
    read_name(parser, part);
    const int place = find_word(names, part);
    if (place < 0)
        unknown_name(parser, part, names);
    return assay_max(place, 0);
}

static Term read_tensor(Parser *parser, const char *name, int index) {
    const int part =
        read_part(parser, name,
                  "width height channels batches count stride plane_stride batch_stride offset");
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
    term.known = parser->scope->values != NULL;
    return term;
}

// The number that a choice stands for in a parameter, or -1.
static int choice_number(const AssayParam *param, const char *word) {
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
        return fail(parser, "%s is '%s', which is not a number", define->name, define->text);
    parser->rest = parser->error ? "" : rest;
    return term;
}

static Term refuse_name(Parser *parser, const char *name) {
    const Scope *scope = parser->scope;
    char *names = operator_param_names(scope->op);
    char *tensors = operator_tensor_names(scope->op);
    text_append(&names, " ", "%s", tensors);
    for (int i = 0; i < scope->define_count; i++)
        text_append(&names, " ", "%s", scope->defines[i].name);
    for (int i = 0; i < operator_param_count(scope->op); i++)
        if (scope->op->params[i].kind == ASSAY_ENUM || scope->op->params[i].kind == ASSAY_TYPE)
            text_append(&names, " ", "%s", scope->op->params[i].choices);
    unknown_name(parser, name, names);
    free(tensors);
    free(names);
    return (Term){0};
}

static Term read_variable(Parser *parser, const char name[WORD_SIZE]) {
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
        Term term = whole(choice_number(&scope->op->params[i], name));
        memcpy(term.choice, name, WORD_SIZE);
        if (term.value >= 0)
            return term;
    }
    for (int i = 0; i < scope->define_count; i++)
        if (strcasecmp(scope->defines[i].name, name) == 0)
            return read_define(parser, &scope->defines[i]);
    return refuse_name(parser, name);
}

static Term combined(Term a, Term b, double value) {
    return (Term){.value = value, .is_real = a.is_real || b.is_real, .known = a.known && b.known};
}

static bool can_divide(Parser *parser, Term divisor) {
    if (divisor.value == 0 && divisor.known && !parser->unevaluated)
        fail(parser, "division by zero");
    return divisor.value != 0;
}

static Term read_function(Parser *parser, const char *name) {
    static const char FUNCTIONS[] = "min max ceildiv roundup";
    const int function = find_word(FUNCTIONS, name);
    if (function < 0)
        return unknown_name(parser, name, FUNCTIONS);
    Term a = parse_conditional(parser);
    expect(parser, ",");
    do {
        const Term b = parse_conditional(parser);
        const double steps = function >= 2 && can_divide(parser, b) ? ceil(a.value / b.value) : 0;
        const double results[] = {fmin(a.value, b.value), fmax(a.value, b.value), steps,
                                  steps * b.value};
        a = combined(a, b, results[function]);
    } while (function < 2 && accept(parser, ","));
    expect(parser, ")");
    return a;
}

static Term read_number(Parser *parser) {
    const char *start = parser->rest;
    char *end;
    Term term = whole(strtod(start, &end));
    if (end == start)
        return unexpected(parser, "a number");
    const bool is_hex = strncasecmp(start, "0x", 2) == 0;
    term.is_real = !is_hex && strcspn(start, ".eE") < (size_t)(end - start);
    // Reals are floats, as parameters are, so that `Alpha == 0.1` can hold.
    if (term.is_real)
        term.value = (float)term.value;
    parser->rest = end + (term.is_real && (*end == 'f' || *end == 'F'));
    return term;
}

static Term parse_operand(Parser *parser) {
    if (accept(parser, "(")) {
        const Term term = parse_conditional(parser);
        expect(parser, ")");
        return term;
    }
    if (isdigit((unsigned char)*parser->rest) || *parser->rest == '.')
        return read_number(parser);
    if (!is_name_character(*parser->rest))
        return unexpected(parser, "a number or a name");
    char name[WORD_SIZE];
    read_name(parser, name);
    return accept(parser, "(") ? read_function(parser, name) : read_variable(parser, name);
}

// Binary operators from the loosest to the tightest. `not` binds as in Python, and `!` as in C.
static const char *const LEVELS[] = {
    "or ||", "and &&", "|", "^", "&", "== !=", "<= >= < >", "<< >>", "+ -", "* / %",
};
enum { LEVEL_OR, LEVEL_AND, LEVEL_UNDER_NOT, LEVEL_EQUALITY = 5, LEVEL_ORDER, LEVEL_UNARY = 10 };

static Term parse_binary(Parser *parser, int level);

static Term parse_unary(Parser *parser) {
    if (++parser->depth > MAX_DEPTH || ++parser->steps > MAX_STEPS)
        return fail(parser, "the expression is too long, too deeply nested, or defined by itself");
    Term term;
    if (accept(parser, "-")) {
        term = parse_unary(parser);
        term.value = -term.value;
    } else if (accept(parser, "+")) {
        term = parse_unary(parser);
    } else if (accept(parser, "!")) {
        term = parse_unary(parser);
        term = (Term){.value = term.value == 0, .known = term.known};
    } else if (accept(parser, "not")) {
        term = parse_binary(parser, LEVEL_UNDER_NOT);
        term = (Term){.value = term.value == 0, .known = term.known};
    } else {
        term = parse_operand(parser);
    }
    parser->depth--;
    return term;
}

// Two enums may share a word and number it differently, so the other operand decides.
static void resolve_choice(Parser *parser, Term *term, const Term *other) {
    if (!*term->choice || !other->enum_param)
        return;
    term->value = choice_number(other->enum_param, term->choice);
    if (term->value < 0)
        fail(parser, "%s is never %s; its choices are: %s", other->enum_param->name, term->choice,
             other->enum_param->choices);
}

static Term compare(Parser *parser, const char *token, Term a, Term b) {
    resolve_choice(parser, &a, &b);
    resolve_choice(parser, &b, &a);
    const bool results[] = {a.value == b.value, a.value != b.value,  a.value <= b.value,
                            a.value >= b.value, (a.value < b.value), (a.value > b.value)};
    return (Term){.value = results[find_word("== != <= >= < >", token)],
                  .known = a.known && b.known};
}

static Term calculate(Parser *parser, const char *token, Term a, Term b) {
    const bool is_real = a.is_real || b.is_real;
    switch (*token) {
    case '+':
        return combined(a, b, a.value + b.value);
    case '-':
        return combined(a, b, a.value - b.value);
    case '*':
        return combined(a, b, a.value * b.value);
    case '/': {
        const double quotient = can_divide(parser, b) ? a.value / b.value : 0;
        return combined(a, b, is_real ? quotient : trunc(quotient));
    }
    case '%':
        return combined(a, b, can_divide(parser, b) ? fmod(a.value, b.value) : 0);
    default:
        break;
    }
    if (is_real || !(fabs(a.value) < 0x1p53 && fabs(b.value) < 0x1p53))
        return fail(parser, "'%s' needs whole numbers below 2^53", token);
    const int64_t x = (int64_t)a.value;
    const int64_t y = (int64_t)b.value;
    const int shift = (int)fmin(fmax(b.value, 0), 64);
    const double results[] = {(double)(x | y), (double)(x ^ y), (double)(x & y),
                              ldexp(a.value, shift), floor(ldexp(a.value, -shift))};
    return combined(a, b, results[find_word("| ^ & << >>", token)]);
}

static bool accept_level(Parser *parser, int level, char token[WORD_SIZE]) {
    parser->rest += strspn(parser->rest, " \t\r\n");
    if (!*parser->rest || !strchr(LEVELS[level], tolower((unsigned char)*parser->rest)))
        return false;
    for (const char *tokens = LEVELS[level]; next_word(&tokens, token);)
        if (accept(parser, token))
            return true;
    return false;
}

static Term parse_binary(Parser *parser, int level) {
    if (level == LEVEL_UNARY)
        return parse_unary(parser);
    Term a = parse_binary(parser, level + 1);
    for (char token[WORD_SIZE]; accept_level(parser, level, token);) {
        const bool decided = level <= LEVEL_AND && (a.value != 0) == (level == LEVEL_OR);
        parser->unevaluated += decided && a.known;
        const Term b = parse_binary(parser, level + 1);
        parser->unevaluated -= decided && a.known;
        if (level <= LEVEL_AND)
            a = (Term){.value = (decided ? a.value : b.value) != 0, .known = a.known && b.known};
        else if (level == LEVEL_EQUALITY || level == LEVEL_ORDER)
            a = compare(parser, token, a, b);
        else
            a = calculate(parser, token, a, b);
    }
    return a;
}

static Term parse_conditional(Parser *parser) {
    const Term condition = parse_binary(parser, LEVEL_OR);
    if (!accept(parser, "?"))
        return condition;
    if (++parser->depth > MAX_DEPTH)
        return fail(parser, "the expression is too deeply nested");
    Term sides[2];
    for (int side = 0; side < 2; side++) {
        const bool ignored = condition.known && (condition.value == 0) != side;
        parser->unevaluated += ignored;
        sides[side] = parse_conditional(parser);
        parser->unevaluated -= ignored;
        if (side == 0)
            expect(parser, ":");
    }
    parser->depth--;
    Term result = combined(sides[0], sides[1], sides[condition.value == 0].value);
    result.known &= condition.known;
    return result;
}

char *expression_evaluate(const char *text, const Scope *scope, Number *result) {
    Parser parser = {.rest = text, .scope = scope};
    const Term term = parse_conditional(&parser);
    if (*parser.rest)
        unexpected(&parser, *parser.rest == '=' ? "'=='" : "an operator");
    *result = (Number){term.value, term.is_real, term.known};
    return parser.error;
}

char *expression_check(const char *text, const Scope *scope) {
    const Scope without_case = {scope->op, NULL, NULL, scope->defines, scope->define_count};
    Number unused;
    return expression_evaluate(text, &without_case, &unused);
}
