// Lets the worker check each call that a manifest's C makes into a kernel.
//
// The compiled step saves the registers that it uses itself, and cleans the arguments that it
// passes. A check round the whole step would therefore miss much of what assembly gets wrong.
#include "runner/manifest/glue.h"

#include "core/glue.h"

#include <stdlib.h>

static bool is_same_type(const CVariable *a, const CVariable *b) {
    return text_equal(a->type, b->type) && (!a->is_pointer || a->is_const == b->is_const);
}

static bool is_overload(const CFunction *a, const CFunction *b) {
    bool differs = a->parameters.count != b->parameters.count;
    for (int i = 0; i < a->parameters.count && !differs; i++)
        differs = !is_same_type(&a->parameters.items[i], &b->parameters.items[i]);
    return differs;
}

// In C++ any other type may be a class, or a reference under another name.
static bool can_pass(const Glue *glue, const CVariable *variable) {
    return variable->is_pointer || variable->is_plain || !glue->is_cxx;
}

static bool has_simple_signature(const Glue *glue, const CFunction *function) {
    bool is_simple = !function->is_local && !function->is_system && !function->is_special &&
                     !function->scope && function->parameters.count <= ASSAY_MAX_ARGS &&
                     can_pass(glue, &function->result);
    for (int i = 0; i < function->parameters.count; i++)
        is_simple &= can_pass(glue, &function->parameters.items[i]);
    return is_simple;
}

// The declaration to go by, or NULL if a pointer cannot stand for the name.
static const CFunction *find_callee(const Glue *glue, const Token *name) {
    const CFunction *found = NULL;
    for (int i = 0; i < glue->functions.count; i++) {
        const CFunction *function = &glue->functions.items[i];
        if (!token_is(name, function->name) || function->first >= glue->first_step)
            continue;
        if (!has_simple_signature(glue, function) || (found && is_overload(found, function)))
            return NULL;
        found = function;
    }
    const Token *end = glue->tokens.items + glue->tokens.count;
    // A function's address is a constant, and the pointer is not.
    for (const Token *token = glue->first_step; found && token < end; token++)
        if (token_is(token, found->name) && !token_is_member(token) && !token_is(token + 1, "("))
            return NULL;
    return found;
}

void glue_find_callees(Glue *glue) {
    const Token *end = glue->tokens.items + glue->tokens.count;
    const BoundStep *call = manifest_one_call(glue->manifest);
    for (const Token *token = glue->first_step; token < end; token++) {
        // The worker itself calls the `entry`.
        const bool is_call = token->is_name && token_is(token + 1, "(") &&
                             !token_is_member(token) && !(call && token_is(token, call->entry));
        const CFunction *callee = is_call ? find_callee(glue, token) : NULL;
        for (int i = 0; i < glue->callees.count && callee; i++)
            callee = glue->callees.items[i] == callee ? NULL : callee;
        if (callee)
            LIST_ADD(glue->callees, callee);
    }
}

// All pointers are passed alike.
static const char *passed_type(const CVariable *variable) {
    return variable->is_pointer ? "void *" : variable->type;
}

static void put_checked_call(const CFunction *callee, int number, FILE *out) {
    const bool is_void = text_equal(callee->result.type, "void");
    char *parameters = NULL;
    char *arguments = NULL;
    char *values = text_copy(is_void ? "{0, 0, 0}" : "ASSAY_VALUE(assay_result)");
    for (int i = 0; i < callee->parameters.count; i++) {
        text_append(&parameters, ", ", "%s assay_%d", passed_type(&callee->parameters.items[i]), i);
        text_append(&arguments, ", ", "assay_%d", i);
        text_append(&values, ", ", "ASSAY_VALUE(assay_%d)", i);
    }
    fprintf(out, "static %s assay_checked_%d(%s) {\n", passed_type(&callee->result), number,
            parameters ? parameters : "void");
    if (!is_void)
        fprintf(out, "%s assay_result;\n", passed_type(&callee->result));
    fprintf(out, "const AssayGlueValue assay_values[] = {%s};\n", values);
    fprintf(out,
            "if (!" GLUE_SYMBOL ".check_call(assay_callees[%d][0], \"%s\", assay_values, %d))\n",
            number, callee->name, callee->parameters.count + 1);
    fprintf(out, "%s((__typeof__(assay_checked_%d) *)assay_callees[%d][0])(%s);\n%s}\n",
            is_void ? "" : "assay_result = ", number, number, or_empty(arguments),
            is_void ? "" : "return assay_result;\n");
    free(values);
    free(arguments);
    free(parameters);
}

void glue_put_callees(const Glue *glue, FILE *out) {
    const int count = glue->callees.count;
    if (count == 0)
        return;
    // Being volatile, the table keeps the compiler from inlining a kernel and folding the
    // manifest's constants into it, which its real callers do not get.
    fprintf(out, "static void (*volatile assay_callees[%d][2])(void);\n", count);
    fputs(
        "#define ASSAY_VALUE(x) {(void *)&x, sizeof(__typeof__(x)), __builtin_classify_type(x)}\n",
        out);
    for (int i = 0; i < count; i++)
        put_checked_call(glue->callees.items[i], i, out);
    fputs("__attribute__((constructor)) static void assay_list_callees(void) {\n", out);
    for (int i = 0; i < count; i++)
        fprintf(out,
                "assay_callees[%d][0] = (void (*)(void))%s;\n"
                "assay_callees[%d][1] = (void (*)(void))assay_checked_%d;\n",
                i, glue->callees.items[i]->name, i, i);
    fputs("}\n", out);
    for (int i = 0; i < count; i++)
        fprintf(out, "typedef __typeof__(%s) *assay_pointer_%d;\n", glue->callees.items[i]->name,
                i);
}

void glue_put_callee_pointers(const Glue *glue, FILE *out) {
    for (int i = 0; i < glue->callees.count; i++)
        fprintf(out,
                "const assay_pointer_%d %s __attribute__((unused)) =\n"
                "(assay_pointer_%d)assay_callees[%d][*" GLUE_SYMBOL ".is_checking];\n",
                i, glue->callees.items[i]->name, i, i);
    fputs("{\n", out);
}
