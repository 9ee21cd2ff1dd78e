// Reads the steps that a manifest gives as C. Each becomes a function, whose parameters are the
// names in it that stand for something of the case.
#include "runner/manifest/manifest.h"

#include "core/expression_parser.h"
#include "runner/manifest/c_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Unlike expressions, C minds the letter case.
static int find_param(const AssayOperator *op, const char *name) {
    for (int i = 0; i < operator_param_count(op); i++)
        if (text_equal(op->params[i].name, name))
            return i;
    return -1;
}

static int find_tensor(const AssayOperator *op, const char *name) {
    for (int i = 0; i < operator_tensor_count(op); i++)
        if (text_equal(op->tensors[i].name, name))
            return i;
    return -1;
}

static bool is_expression(const Manifest *manifest, const char *text) {
    char *error = expression_check(text, &(Scope){manifest->op});
    free(error);
    return !error;
}

// For a name such as `a_stride` or `Shape_width`, the expression that it stands for; or NULL.
static const char *find_fact(const Manifest *manifest, const char *name) {
    char *text = text_copy(name);
    for (char *cut = text; (cut = strchr(cut, '_')); *cut++ = '_') {
        *cut = '\0';
        const bool has_owner =
            find_param(manifest->op, text) >= 0 || find_tensor(manifest->op, text) >= 0;
        *cut = '.';
        if (has_owner && islower((unsigned char)cut[1]) && is_expression(manifest, text))
            return keep_forever(text);
    }
    free(text);
    return NULL;
}

static int find_cast(const char *name) {
    int cast = 0;
    while (!text_equal(CASTS[cast].name, name))
        cast++;
    return cast;
}

// Returns false if the name is not Assay's.
static bool bind_name(const Manifest *manifest, const char *name, BoundArg *arg) {
    for (int i = 0; i < manifest->binding.define_count; i++)
        if (text_equal(manifest->binding.defines[i].name, name))
            return false;
    if ((arg->memory = manifest_find_memory(manifest, name)) >= 0)
        arg->passing = PASS_MEMORY;
    else if ((arg->tensor = find_tensor(manifest->op, name)) >= 0)
        arg->passing = PASS_TENSOR;
    else if (find_param(manifest->op, name) >= 0 && is_expression(manifest, name))
        arg->parts[0] = keep_forever(text_copy(name));
    else if (!(arg->parts[0] = find_fact(manifest, name)))
        return false;
    else if (text_ends_with(name, "stride") || text_ends_with(name, "offset"))
        arg->cast = find_cast("ptrdiff_t");
    return true;
}

// As in `for (int c = 0; ...)`, where the operator has a tensor c.
static bool is_declared_here(const Token *name) {
    const Token *before = name - 1;
    while (token_is_any(before, "* & const restrict"))
        before--;
    return token_is_plain_type(before) || token_is(before, "auto");
}

static bool is_same_name(const Token *a, const Token *b) {
    return a->length == b->length && memcmp(a->start, b->start, (size_t)a->length) == 0;
}

static bool is_variable(const Token *token) {
    return token->is_name && !token_is_member(token) && !token_is(token + 1, "(");
}

static bool is_first_mention(Tokens tokens, const Token *name) {
    for (const Token *token = tokens.items; token < name; token++)
        if (is_same_name(token, name) && is_variable(token))
            return false;
    return is_variable(name);
}

static void add_argument(BoundStep *step, const Node *code, const Token *token, BoundArg arg) {
    // Only `run` may use a tensor that changes, so elsewhere a mere namesake must not count.
    if (step->role != STEP_RUN && arg.tensor >= 0 && is_declared_here(token))
        return;
    if (step->role == STEP_SIZE && arg.passing == PASS_MEMORY)
        return;
    // A size may take a tensor's type, as in `sizeof *b`, but not its data.
    if (step->role == STEP_SIZE && arg.passing == PASS_TENSOR)
        arg.passing = PASS_NULL;
    if (step->arg_count == ASSAY_MAX_ARGS)
        node_fail(code, "a step may use at most %d parameters, tensors and their facts",
                  ASSAY_MAX_ARGS);
    arg.uniform = keep_forever(token_text(token));
    step->args[step->arg_count++] = arg;
}

static void bind_names(const Manifest *manifest, BoundStep *step, const Node *code,
                       const char *key) {
    Tokens tokens = c_tokens(code->text);
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        char *name = token_text(token);
        BoundArg arg = {.passing = PASS_NUMBERS, .tensor = -1, .cast = -1};
        if (is_first_mention(tokens, token) && bind_name(manifest, name, &arg)) {
            char *before = text_format("%.*s", (int)(token->start - code->text), code->text);
            arg.origin = keep_forever(text_format(
                "%s:%d: %s", code->file, code->text_line + text_count_lines(before) - 1, key));
            add_argument(step, code, token, arg);
            free(before);
        }
        free(name);
    }
    tokens_free(&tokens);
}

void manifest_read_code(Manifest *manifest, const Node *code, const char *key, StepRole role) {
    enum { MAX_CODE_BYTES = 1 << 15 };
    if (code->kind != NODE_TEXT)
        node_fail(code,
                  "%s: on a CPU it is C; write it under '%s: |', so that YAML leaves it alone", key,
                  key);
    if (strlen(code->text) > MAX_CODE_BYTES)
        node_fail(code, "%s: it may hold at most %d bytes; move some to a source", key,
                  MAX_CODE_BYTES);
    if (strstr(code->text, "\xC2\xA0"))
        node_fail(code, "%s: it holds a no-break space; type a plain one", key);
    BoundStep *step = manifest_add_step(manifest, role, code);
    manifest->code[manifest->binding.step_count - 1] = code;
    step->entry = key;
    step->entry_origin = step->args_origin = manifest_origin(manifest, key);
    bind_names(manifest, step, code, key);
}

const BoundStep *manifest_one_call(const Manifest *manifest) {
    for (int i = 0; i < manifest->binding.step_count; i++)
        if (!manifest->code[i])
            return &manifest->binding.steps[i];
    return NULL;
}

bool manifest_has_code(const Manifest *manifest) {
    return manifest->binding.step_count > 1 || manifest->code[0] ||
           node_get(manifest->document, "declare");
}

// The number of a choice that is spelled exactly so, or -1.
static int exact_choice(const AssayParam *param, const char *name) {
    const Token token = {name, (int)strlen(name)};
    const bool is_listed = param->kind == ASSAY_TYPE
                               ? token_is_any(&token, ASSAY_ALL_TYPES)
                               : param->kind == ASSAY_ENUM && token_is_any(&token, param->choices);
    return is_listed ? param_choice_number(param, name) : -1;
}

int manifest_choice_number(const Manifest *manifest, const char *name) {
    const AssayOperator *op = manifest->op;
    if (find_param(op, name) >= 0 || find_tensor(op, name) >= 0)
        return -1;
    int found = -1;
    for (int i = 0; i < operator_param_count(op); i++) {
        const AssayParam *param = &op->params[i];
        const size_t length = strlen(param->name);
        const bool is_qualified = strncmp(name, param->name, length) == 0 && name[length] == '_';
        const int number = exact_choice(param, is_qualified ? name + length + 1 : name);
        if (number >= 0 && found >= 0 && number != found)
            return -1;
        found = assay_max(found, number);
    }
    return found;
}
