// Reads the declarations of functions from tokens.
#include "runner/manifest/c_text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NAMESPACE_DEPTH = 32 };

// Each of these is followed by brackets that declare nothing.
#define ATTRIBUTES                                                                            \
    "__attribute__ __attribute __declspec __asm__ __asm asm noexcept throw alignas _Alignas " \
    "__launch_bounds__"
#define LOCAL_WORDS "static inline __inline __inline__ constexpr"
#define QUALIFIERS                                                                             \
    "const volatile restrict __restrict __restrict__ register extern __extension__ _Noreturn " \
    "__kernel __global __local __constant __private __read_only __write_only __read_write "    \
    "read_only write_only read_write __global__ __device__ __host__ " LOCAL_WORDS
// In OpenCL C these are qualifiers too, and in C they may be names.
#define SOFT_QUALIFIERS "kernel global local constant private"
#define CONVENTIONS "ms_abi __ms_abi__ aarch64_vector_pcs preserve_most preserve_all regcall"

// The token after this one, or after the brackets that it opens.
static const Token *step_over(const Token *token, const Token *end) {
    int depth = 0;
    do {
        const char character = *token->start;
        depth += character == '(' || character == '[' || character == '{';
        depth -= character == ')' || character == ']' || character == '}';
    } while (++token < end && depth > 0);
    return token;
}

// Returns `token` if no attribute starts there.
static const Token *skip_attribute(const Token *token, const Token *end) {
    if (token_is(token, "[") && token_is(token + 1, "["))
        return step_over(token, end);
    if (!token->is_name || !token_is_any(token, ATTRIBUTES))
        return token;
    return token + 1 < end && token_is(token + 1, "(") ? step_over(token + 1, end) : token + 1;
}

static bool is_qualifier(const Token *token, const Token *end) {
    return token_is_any(token, QUALIFIERS) || *token->start == '"' ||
           (token_is_any(token, SOFT_QUALIFIERS) && token + 1 < end && token[1].is_name);
}

// A name that follows a whole type is the variable's own.
static bool is_own_name(const Token *token, const Token *before) {
    return token->is_name && before && !token_is_plain_type(token) &&
           !token_is_any(token, "_Complex __int128") &&
           !token_is_any(before, "struct union enum class typename :: < ,");
}

static CVariable read_variable(const Token *first, const Token *end, bool may_have_name) {
    CVariable variable = {.is_plain = true, .first = first, .end = end};
    const Token *before = NULL;
    for (const Token *token = first, *next; token < end; token = next) {
        if ((next = skip_attribute(token, end)) > token)
            continue;
        next = step_over(token, end);
        variable.is_const |= !variable.is_pointer && token_is(token, "const");
        if (is_qualifier(token, end))
            continue;
        if (token_is_any(token, "* [ (")) {
            variable.is_plain &= !token_is(token, "(") && !(variable.name && variable.is_pointer);
            variable.is_pointer = true;
            text_append(&variable.type, " ", "*");
        } else if (may_have_name && !variable.name && is_own_name(token, before)) {
            variable.name = token_text(token);
        } else {
            variable.is_plain &= token_is_plain_type(token);
            text_append(&variable.type, " ", "%.*s", token->length, token->start);
        }
        before = token;
    }
    return variable;
}

static void read_parameters(CFunction *function, const Token *first, const Token *end) {
    if (first + 1 == end && token_is(first, "void"))
        return;
    int angles = 0;
    for (const Token *token = first; first < end; token = step_over(token, end)) {
        angles += token_is(token, "<") - token_is(token, ">");
        function->is_special |= token_is_any(token, ". = & <");
        if (token < end && (angles > 0 || !token_is(token, ",")))
            continue;
        CVariable parameter = read_variable(first, token, true);
        function->is_special |= !parameter.type;
        if (!parameter.type)
            parameter.type = text_copy("");
        LIST_ADD(function->parameters, parameter);
        if (token == end)
            return;
        first = token + 1;
    }
}

// The name before a declaration's parameters, or NULL if it declares no function.
static const Token *find_name(const Token *first, const Token *end) {
    for (const Token *token = first, *next; token < end; token = next) {
        if ((next = skip_attribute(token, end)) > token)
            continue;
        if (token_is_any(token, "typedef using operator ( {") ||
            (token_is(token, "=") && !token_is(first, "template")))
            return NULL;
        if (token->is_name && token + 1 < end && token_is(token + 1, "("))
            return token_is_member(token) || token_is_plain_type(token) || token_is(token + 2, "*")
                       ? NULL
                       : token;
        next = step_over(token, end);
    }
    return NULL;
}

static bool has_only_attributes(const Token *token, const Token *end) {
    for (const Token *next; token < end; token = next)
        if ((next = skip_attribute(token, end)) == token)
            return false;
    return true;
}

static void read_declaration(CFunctions *functions, const Token *first, const Token *end,
                             const char *scope) {
    const Token *name = find_name(first, end);
    const CVariable result = name ? read_variable(first, name, false) : (CVariable){0};
    if (!result.type)
        return;
    const Token *after = step_over(name + 1, end);
    CFunction function = {token_text(name),
                          scope ? text_copy(scope) : NULL,
                          result,
                          .is_defined = token_is(end, "{"),
                          .is_system = name->is_system,
                          .is_special = !has_only_attributes(after, end),
                          .first = first,
                          .end = end};
    for (const Token *token = first; token < end; token++) {
        function.is_local |= token < name && token_is_any(token, LOCAL_WORDS);
        function.is_special |= token < name && token_is_any(token, "template auto &");
        function.is_special |= token->is_name && token_is_any(token, CONVENTIONS);
    }
    read_parameters(&function, name + 2, after - 1);
    LIST_ADD(*functions, function);
}

static void read_scope(CFunctions *functions, const Token *token, const Token *end,
                       const char *scope, int depth);

// Reads what lies between the braces of a namespace or of `extern "C"`, if these are such.
static bool read_inner_scope(CFunctions *functions, const Token *first, const Token *brace,
                             const Token *after, const char *scope, int depth) {
    first += token_is(first, "inline");
    const bool is_namespace = token_is(first, "namespace");
    if (depth == MAX_NAMESPACE_DEPTH || !(is_namespace || *brace[-1].start == '"'))
        return false;
    char *inner = scope ? text_copy(scope) : NULL;
    for (const Token *name = first + 1; is_namespace && name < brace; name++)
        if (name->is_name && (name == first + 1 || token_is_member(name)))
            text_append(&inner, "", "%.*s::", name->length, name->start);
    read_scope(functions, brace + 1, after - 1, inner, depth + 1);
    free(inner);
    return true;
}

static void read_scope(CFunctions *functions, const Token *token, const Token *end,
                       const char *scope, int depth) {
    for (const Token *first = token, *next; token < end; token = next) {
        next = step_over(token, end);
        if (!token_is_any(token, "; {"))
            continue;
        if (token_is(token, ";") || !read_inner_scope(functions, first, token, next, scope, depth))
            read_declaration(functions, first, token, scope);
        first = next;
    }
}

CFunctions c_functions(Tokens tokens) {
    CFunctions functions = {0};
    read_scope(&functions, tokens.items, tokens.items + tokens.count, NULL, 0);
    return functions;
}

static void variable_free(const CVariable *variable) {
    free(variable->type);
    free(variable->name);
}

void c_functions_free(CFunctions *functions) {
    for (int i = 0; i < functions->count; i++) {
        const CFunction *function = &functions->items[i];
        for (int j = 0; j < function->parameters.count; j++)
            variable_free(&function->parameters.items[j]);
        variable_free(&function->result);
        free(function->parameters.items);
        free(function->scope);
        free(function->name);
    }
    free(functions->items);
    *functions = (CFunctions){0};
}

const CFunction *c_function_named(CFunctions functions, const Token *name) {
    for (int i = 0; i < functions.count; i++)
        if (token_is(name, functions.items[i].name))
            return &functions.items[i];
    return NULL;
}
