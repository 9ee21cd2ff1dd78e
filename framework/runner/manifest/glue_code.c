// Copies a manifest's own C into the generated code.
#include "runner/manifest/glue.h"

#include "core/files.h"

#include <stdlib.h>
#include <string.h>

char *make_quotable(char *text) {
    for (char *at = text; (at = strpbrk(at, "\"\\\n"));)
        *at = '?';
    return text;
}

char *manifest_file_for_compiler(const Node *node) {
    char *path = realpath(node->file, NULL);
    return make_quotable(path ? path : text_copy(node->file));
}

// How far the text is indented in its file, which the compiler shows with a mark under the fault.
static int column_of(const Node *node) {
    char *contents = read_file(node->file, MAX_COMPILED_BYTES, NULL);
    char *rest = contents;
    const char *line = NULL;
    for (int i = 0; i < node->text_line; i++)
        line = strsep(&rest, "\n");
    const char *start =
        line ? memmem(line, strlen(line), node->text, strcspn(node->text, "\n")) : NULL;
    const int column = start ? (int)(start - line) : 0;
    free(contents);
    return column;
}

void glue_put_code(const Node *node, const char *text, const char *ending, FILE *out) {
    char *file = manifest_file_for_compiler(node);
    const int column = column_of(node);
    int line = node->text_line;
    fprintf(out, "#line %d \"%s\"\n%*s", line, file, column, "");
    for (const char *at = text; *at; at++) {
        fputc(*at, out);
        line += *at == '\n' && node->keeps_lines;
        if (*at != '\n' || (at > text && at[-1] == '\\'))
            continue;
        if (!node->keeps_lines)
            fprintf(out, "#line %d\n", line);
        fprintf(out, "%*s", column, "");
    }
    fprintf(out, "\n#line %d\n%s\n" OWN_LINES, line, ending);
    free(file);
}

static void blank(char *start, const char *end) {
    for (; start < end; start++)
        *start = *start == '\n' ? '\n' : ' ';
}

char *glue_hoist_prototypes(const Node *code, FILE *out) {
    char *rest = text_copy(code->text);
    Tokens tokens = c_tokens(code->text);
    CFunctions functions = c_functions(tokens);
    for (int i = 0; i < functions.count; i++) {
        const CFunction *function = &functions.items[i];
        const Token *first = function->first;
        if (!token_is(function->end, ";") ||
            !(token_is(first, "extern") || token_is_plain_type(first)))
            continue;
        const ptrdiff_t start = first->start - code->text;
        const ptrdiff_t end = function->end->start + 1 - code->text;
        char *prototype = text_format("%.*s", (int)end, code->text);
        blank(prototype, prototype + start);
        blank(rest + start, rest + end);
        if (out) {
            fputs(token_is(first, "extern") ? "\n" : "\nASSAY_EXTERN_C\n", out);
            glue_put_code(code, prototype, "", out);
        }
        free(prototype);
    }
    c_functions_free(&functions);
    tokens_free(&tokens);
    return rest;
}
