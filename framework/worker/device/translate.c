#include "worker/device/translate.h"

#include "core/base.h"
#include "core/files.h"
#include "worker/device/named_args.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 64 };

// Lists of words. Each word has a space on either side.
typedef struct {
    char *types, *structs, *shared;
    char *functions;
    char *endings; // of the functions whose names a macro pastes together, such as _load
} Names;

// Steps through words, strings and single marks. A word may hold #, so "#define" and "a##_b" are
// each one.
typedef struct {
    const char *start, *end;
    char word[WORD_SIZE], previous[WORD_SIZE], earlier[WORD_SIZE];
} Reader;

static bool is_in_word(char letter) {
    return is_name_character(letter) || letter == '#';
}

static const char *skip_blanks(const char *text) {
    while (isspace((unsigned char)*text) || *text == '\\')
        text++;
    return text;
}

size_t string_length(const char *text) {
    for (const char *at = text + 1; *text == '"' && *at && *at != '\n';
         at += *at == '\\' && at[1] ? 2 : 1)
        if (*at == '"')
            return (size_t)(at + 1 - text);
    return 0;
}

static bool read_token(Reader *reader) {
    memcpy(reader->earlier, reader->previous, WORD_SIZE);
    memcpy(reader->previous, reader->word, WORD_SIZE);
    reader->start = skip_blanks(reader->end);
    const size_t quoted = string_length(reader->start);
    reader->end = reader->start + (quoted ? quoted : *reader->start != '\0');
    while (is_in_word(*reader->start) && is_in_word(*reader->end))
        reader->end++;
    snprintf(reader->word, WORD_SIZE, "%.*s", (int)(reader->end - reader->start), reader->start);
    return *reader->start != '\0';
}

static bool is_listed(const char *list, const char *word) {
    char spaced[WORD_SIZE + 2];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(list, spaced) != NULL;
}

static void add_to_list(char **list, const char *word) {
    if (!is_listed(*list, word))
        text_append(list, "", "%s ", word);
}

static bool is_before_bracket(const Reader *reader) {
    return is_in_word(*reader->word) && *skip_blanks(reader->end) == '(';
}

// Whether the word is the name in "type name(parameters) {".
static bool defines_function(const Reader *reader) {
    if (!is_before_bracket(reader) || !is_in_word(*reader->previous) || *reader->previous == '#' ||
        is_listed(" if for unrolled_for unrolled_by_4_for while switch ", reader->word))
        return false;
    const char *closer = strchr(reader->end, ')');
    return closer && *skip_blanks(closer + 1) == '{';
}

static bool takes_scope(const Reader *reader, const Names *names) {
    bool is_known = is_listed(names->functions, reader->word);
    for (const char *at = reader->word; !is_known && (at = strchr(at + 1, '_'));)
        is_known = is_listed(names->endings, at);
    return is_known && is_before_bracket(reader);
}

// The dialect's own functions, which lie before `body`, need no scope unless they are pasted.
static Names find_names(const char *text, const char *body) {
    Names names = {
        .types = text_copy(
            " bool int int2 int3 int4 uint uint2 uint3 uint4 float float2 float3 float4 "),
        .structs = text_copy(" Item "), // the prelude's
        .shared = text_copy(" "),
        .functions = text_copy(" "),
        .endings = text_copy(" ")};
    for (Reader reader = {.end = text}; read_token(&reader);) {
        const char *paste = strrchr(reader.word, '#');
        if (defines_function(&reader) && (paste || reader.start >= body))
            add_to_list(paste ? &names.endings : &names.functions, paste ? paste + 1 : reader.word);
        else if (text_equal(reader.previous, "struct"))
            add_to_list(&names.structs, reader.word);
        else if (text_equal(reader.earlier, "shared"))
            add_to_list(&names.shared, reader.word);
        else if (text_equal(reader.earlier, "#define") && is_listed(names.types, reader.word) &&
                 !is_before_bracket(&reader))
            add_to_list(&names.types, reader.previous);
    }
    return names;
}

static void free_names(const Names *names) {
    free(names->types);
    free(names->structs);
    free(names->shared);
    free(names->functions);
    free(names->endings);
}

// GLSL copies a parameter in, and copies it back if it is `inout`. C shares an array and copies all
// else. Where the two would differ, the source is made not to compile: an array that is not `inout`
// is constant, and any other `inout` is left as an unknown word.
static void put_parameter(FILE *out, const char *start, int length) {
    static const char INOUT[] = "inout ";
    const int blanks = (int)(skip_blanks(start) - start);
    const bool is_array = memchr(start, '[', (size_t)length) != NULL;
    const bool is_inout = strncmp(start + blanks, INOUT, strlen(INOUT)) == 0;
    const int skipped = blanks + (is_inout ? (int)strlen(INOUT) : 0);
    const char *qualifier = is_array == is_inout ? ""
                            : is_array           ? "const "
                                                 : "inout_is_only_for_arrays ";
    fprintf(out, ",%.*s%s%.*s", blanks, start, qualifier, length - skipped, start + skipped);
}

// From the function's name to its opening brace. A parameter hides the argument of its name.
static void put_function_head(FILE *out, Reader *reader, const Launch *launch) {
    fprintf(out, "%s(const Scope *scope", reader->word);
    const char *parameters = skip_blanks(reader->end) + 1;
    char *words = text_copy(" ");
    while (read_token(reader) && *reader->word != '{')
        add_to_list(&words, reader->word);
    const char *at = parameters;
    const bool has_any = !text_equal(reader->earlier, "(") && !text_equal(reader->earlier, "void");
    for (bool has_more = has_any; has_more; at++) {
        const int length = (int)strcspn(at, ",)");
        put_parameter(out, at, length);
        at += length;
        has_more = *at == ',';
    }
    fprintf(out, ")%.*s", has_any ? (int)(reader->end - at) : 2, has_any ? at : " {");
    for (int i = 0; i < launch->arg_count; i++)
        if (!is_listed(words, launch->args[i].uniform))
            fprintf(out, " UNPACK_%s", launch->args[i].uniform);
    fputs(" {", out);
    free(words);
}

// "shared float sums[8];" becomes a macro that declares anything to be of that type.
static void put_shared(FILE *out, Reader *reader) {
    read_token(reader);
    read_token(reader);
    const int length = (int)strcspn(reader->end, ";\n");
    fprintf(out, "#define %s_AS(declarator) %s declarator%.*s", reader->word, reader->previous,
            length, reader->end);
    reader->end += length + (reader->end[length] == ';');
}

// Writes the token, and those that go with it. If that opens a bracket, it returns what closes it.
static const char *put_token(FILE *out, Reader *reader, const Names *names, const Launch *launch) {
    const char *word = reader->word;
    const bool is_scoped = takes_scope(reader, names);
    if (is_scoped && defines_function(reader)) {
        put_function_head(out, reader, launch);
        return "}}";
    }
    const bool is_struct = is_listed(names->structs, word);
    if (is_before_bracket(reader) && (is_struct || is_listed(names->types, word))) {
        fprintf(out, "((%s)%c", word, is_struct ? '{' : '(');
        read_token(reader);
        return is_struct ? "})" : "))";
    }
    if (is_scoped) {
        fprintf(out, "%s(scope", word);
        read_token(reader);
        fputs(*skip_blanks(reader->end) == ')' ? "" : ", ", out);
        return ")";
    }
    if (text_equal(word, "shared"))
        put_shared(out, reader);
    else if (text_equal(word, "struct"))
        fputs("typedef struct", out);
    else if (text_equal(reader->previous, "struct"))
        fprintf(out, "%s %s; struct %s", word, word, word);
    else
        fprintf(out, "%.*s", (int)(reader->end - reader->start), reader->start);
    return text_equal(word, "(") ? ")" : text_equal(word, "{") ? "}" : NULL;
}

static void put_text(FILE *out, const char *text, const Names *names, const Launch *launch) {
    const char *closers[MAX_DEPTH];
    int depth = 0;
    for (Reader reader = {.end = text}; read_token(&reader); text = reader.end) {
        fprintf(out, "%.*s", (int)(reader.start - text), text);
        if (strchr(")}", *reader.word) && depth > 0) {
            fputs(closers[--depth], out);
            continue;
        }
        const char *closer = put_token(out, &reader, names, launch);
        if (closer && depth < MAX_DEPTH)
            closers[depth++] = closer;
    }
}

// The dialect's macros make a field, a parameter or a variable of it, as `role` says.
static void put_argument(FILE *out, const char *role, const AssayArg *arg) {
    if (arg_is_tensor(arg))
        fprintf(out, "TENSOR_%s(%s%s_ELEMENT, %s)", role,
                arg->kind == ASSAY_ARG_INPUT ? "const " : "", named_arg_type(arg), arg->uniform);
    else // a kernel cannot take a bool
        fprintf(out, "NUMBER_%s(%s, %s)", role,
                arg->number_kind == ASSAY_TRUTH ? "int" : named_arg_type(arg), arg->uniform);
}

static void put_scope(FILE *out, const Launch *launch, const char *shared) {
    for (int i = 0; i < launch->arg_count; i++) {
        fprintf(out, "\n#define UNPACK_%s ", launch->args[i].uniform);
        put_argument(out, "VARIABLE", &launch->args[i]);
    }
    fputs("\ntypedef struct {\n", out);
    for (int i = 0; i < launch->arg_count; i++)
        put_argument(out, "FIELD", &launch->args[i]);
    for (char name[WORD_SIZE]; next_word(&shared, name);)
        fprintf(out, "\nlocal void *%s_memory;", name);
    fputs("} Scope;\n", out);
}

static void put_kernel(FILE *out, const Launch *launch, const char *shared) {
    fprintf(out, "\nKERNEL %s(", launch->entry);
    for (int i = 0; i < launch->arg_count; i++) {
        fputs(i > 0 ? ", " : "", out);
        put_argument(out, "PARAMETER", &launch->args[i]);
    }
    fputs(") {\nScope scope = {", out);
    for (int i = 0; i < launch->arg_count; i++)
        put_argument(out, "VALUE", &launch->args[i]);
    fputs("};\n", out);
    for (char name[WORD_SIZE]; next_word(&shared, name);)
        fprintf(out, "#ifdef %s_AS\nSHARED_STORAGE(%s)\n#endif\n", name, name);
    fputs("main(&scope);\n}\n", out);
}

static void blank_comments(char *text) {
    for (char *at = text; (at = strchr(at, '/')); at++) {
        const char *end = at[1] == '/' ? strchrnul(at, '\n') : at;
        if (at[1] == '*' && strstr(at + 2, "*/"))
            end = strstr(at + 2, "*/") + 2;
        for (char *blank = at; blank < end; blank++)
            *blank = *blank == '\n' ? '\n' : ' ';
    }
}

// The dialect, then `body`, then a kernel that calls its main(). To be freed.
static char *translate(const Launch *launch, const char *body) {
    char *tensors = text_copy("");
    for (int i = 0; i < launch->arg_count; i++)
        if (arg_is_tensor(&launch->args[i]))
            append_tensor_functions(&tensors, &launch->args[i]);
    char *text = text_format("%s\n%s", launch->dialect, body);
    char *text_body = text + strlen(launch->dialect) + 1;
    blank_comments(text);
    const Names names = find_names(text, text_body);
    text_body[-1] = '\0';
    // The dialect must not change with what the source calls its own functions and types.
    const Names dialect_names = find_names(text, text_body);

    char *result = NULL;
    FILE *out = open_text_stream(&result);
    put_text(out, text, &dialect_names, launch);
    put_scope(out, launch, names.shared);
    fputs(tensors, out);
    const char *shared = names.shared;
    for (char name[WORD_SIZE]; next_word(&shared, name);)
        fprintf(out, "#define %s SHARED_VARIABLE(%s)\n", name, name);
    put_text(out, text_body, &names, launch);
    put_kernel(out, launch, names.shared);
    fclose(out);
    free_names(&names);
    free_names(&dialect_names);
    free(tensors);
    free(text);
    return result;
}

char *opencl_source_of_plan(const Launch *launch) {
    char *body =
        text_format("%s#line 1 \"%s\"\n%s", launch->uses, launch->file_name, launch->source);
    char *translated = launch->dialect ? translate(launch, body) : NULL;
    char *text = text_format("#line 1 \"before the source\"\n%s\n%s", launch->prelude,
                             translated ? translated : body);
    free(translated);
    free(body);
    return text;
}
