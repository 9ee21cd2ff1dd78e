// Chooses which sources the generated code includes.
//
// It includes the first source that it calls into, and so reaches static functions, types and
// macros. Two sources may well have static names in common, so for the others it makes do with
// headers and prototypes where it can.
#include "runner/manifest/glue.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Source *source;
    Tokens tokens;
    CFunctions functions;
} Reading;

typedef struct {
    Glue *glue;
    Reading *readings; // one for each source
    int count;
    Texts wanted;      // the names in the manifest's C that nothing included declares
    const char *entry; // without its namespace or its template arguments; or NULL
} Choosing;

static bool is_code(const Source *source) {
    return source->kind == SOURCE_C || source->kind == SOURCE_CXX;
}

static int find_wanted(const Choosing *choosing, const char *name) {
    for (int i = 0; i < choosing->wanted.count; i++)
        if (text_equal(choosing->wanted.items[i], name))
            return i;
    return -1;
}

static void want_names(Choosing *choosing, const char *code) {
    // Without its mark, a directive's names count too.
    char *text = text_copy(code);
    for (char *at = text; (at = strstr(at, "#define"));)
        *at = ' ';
    Tokens tokens = c_tokens(text);
    for (int i = 0; i < tokens.count; i++)
        if (tokens.items[i].is_name)
            LIST_ADD(choosing->wanted, token_text(&tokens.items[i]));
    tokens_free(&tokens);
    free(text);
    texts_drop_repeats(&choosing->wanted);
}

static void unwant(Choosing *choosing, const char *name) {
    const int place = find_wanted(choosing, name);
    if (place >= 0)
        *choosing->wanted.items[place] = '\0';
}

// A call counts too, since not every declaration can be read.
static bool mentions_entry(const Choosing *choosing, const Reading *reading) {
    const Token *end = reading->tokens.items + reading->tokens.count;
    for (const Token *token = reading->tokens.items; choosing->entry && token < end; token++)
        if (token_is(token, choosing->entry) && token_is_any(token + 1, "( <"))
            return true;
    return false;
}

static bool is_wanted(const Choosing *choosing, const CFunction *function) {
    return !function->is_system && find_wanted(choosing, function->name) >= 0;
}

static bool has_wanted(const Choosing *choosing, const Reading *reading) {
    for (int i = 0; i < reading->functions.count; i++)
        if (is_wanted(choosing, &reading->functions.items[i]))
            return true;
    return mentions_entry(choosing, reading);
}

static bool is_defined_in_cxx(const Choosing *choosing, const char *name) {
    const Token token = {name, (int)strlen(name)};
    for (int i = 0; i < choosing->count; i++)
        if (choosing->readings[i].source->kind == SOURCE_CXX &&
            c_function_named(choosing->readings[i].functions, &token))
            return true;
    return false;
}

// Whether C++ must be told that the file is C. A header for both languages says so itself.
static bool needs_c_linkage(const Choosing *choosing, const Reading *reading) {
    if (!choosing->glue->is_cxx || !text_ends_with(reading->source->path, ".h"))
        return false;
    const Token *end = reading->tokens.items + reading->tokens.count;
    for (const Token *token = reading->tokens.items; token < end; token++)
        if (!token->is_system && token_is_any(token, "template namespace class :: \"C\""))
            return false;
    for (int i = 0; i < reading->functions.count; i++) {
        const CFunction *function = &reading->functions.items[i];
        if (!function->is_system && is_defined_in_cxx(choosing, function->name))
            return false;
    }
    return true;
}

static void include(Choosing *choosing, const Reading *reading) {
    Glue *glue = choosing->glue;
    const char *path = reading->source->path;
    const bool is_c_in_cxx = needs_c_linkage(choosing, reading);
    if (is_c_in_cxx)
        text_append(&glue->includes, "\n", "#define restrict __restrict\nextern \"C\" {");
    text_append(&glue->includes, "\n", strchr(path, '"') ? "#include <%s>" : "#include \"%s\"",
                path);
    if (is_c_in_cxx)
        text_append(&glue->includes, "\n", "}\n#undef restrict");
    reading->source->is_in_glue = true;
    glue->declares_entry |= mentions_entry(choosing, reading);
    for (int i = 0; i < reading->functions.count; i++)
        unwant(choosing, reading->functions.items[i].name);
}

// A header need not have a guard.
static bool is_included(const Choosing *choosing, const Source *header) {
    for (int i = 0; i < choosing->count; i++) {
        const Source *source = choosing->readings[i].source;
        for (int j = 0; j < source->files_read.count && source->is_in_glue; j++)
            if (text_equal(source->files_read.items[j], header->path))
                return true;
    }
    return header->is_in_glue;
}

static bool has_plain_prototype(const CFunction *function) {
    bool is_plain = !function->is_local && !function->is_special && !function->scope &&
                    function->result.is_plain;
    for (int i = 0; i < function->parameters.count; i++)
        is_plain &= function->parameters.items[i].is_plain;
    return is_plain;
}

// The prototypes of a C source's wanted functions, to be freed; or NULL if they are not enough.
static char *prototypes_of(const Choosing *choosing, const Reading *reading) {
    char *text = NULL;
    for (int i = 0; i < reading->functions.count; i++) {
        const CFunction *function = &reading->functions.items[i];
        if (!is_wanted(choosing, function))
            continue;
        if (reading->source->kind != SOURCE_C || !has_plain_prototype(function)) {
            free(text);
            return NULL;
        }
        text_append(&text, "\n", "ASSAY_EXTERN_C %s%s %s(",
                    function->result.is_const ? "const " : "", function->result.type,
                    function->name);
        for (int j = 0; j < function->parameters.count; j++) {
            const CVariable *parameter = &function->parameters.items[j];
            text_append(&text, j ? ", " : "", "%s%s", parameter->is_const ? "const " : "",
                        parameter->type);
        }
        text_append(&text, "", "%s);", function->parameters.count ? "" : "void");
    }
    return text;
}

// Much C would compile as C++ too, and some of it would then mean something else.
static bool can_include(const Glue *glue, const Source *source) {
    return source->is_cxx == glue->is_cxx && !source->own_flags;
}

static void refuse_source(const Choosing *choosing, const Source *source) {
    Manifest *manifest = choosing->glue->work->manifest;
    manifest->compile_error = keep_forever(text_format(
        "%s: the steps cannot include %s, since %s; list a header with the functions that they "
        "call, or write prototypes under `declare`",
        manifest_origin(manifest, "source"), basename(source->path),
        source->own_flags ? "it has flags of its own" : "it is C and they are C++"));
}

static void declare_rest(Choosing *choosing, const Reading *reading) {
    char *prototypes = prototypes_of(choosing, reading);
    if (!prototypes && can_include(choosing->glue, reading->source))
        include(choosing, reading);
    else if (!prototypes)
        refuse_source(choosing, reading->source);
    if (!prototypes)
        return;
    text_append(&choosing->glue->includes, "\n",
                "#include <stdbool.h>\n#include <stddef.h>\n"
                "#include <stdint.h>\n%s",
                prototypes);
    choosing->glue->declares_entry |= mentions_entry(choosing, reading);
    for (int i = 0; i < reading->functions.count; i++)
        unwant(choosing, reading->functions.items[i].name);
    free(prototypes);
}

static bool is_still_needed(const Choosing *choosing, const Reading *reading) {
    Choosing rest = *choosing;
    rest.entry = choosing->glue->declares_entry ? NULL : choosing->entry;
    return is_code(reading->source) && !reading->source->is_in_glue && has_wanted(&rest, reading);
}

// The first source in the code's language that it calls into. Without any, and without a header,
// the code may still use a source's classes or macros.
static const Reading *main_source(const Choosing *choosing) {
    const Reading *first = NULL;
    bool has_header = false;
    for (const Reading *at = choosing->readings; at < choosing->readings + choosing->count; at++) {
        has_header |= at->source->kind == SOURCE_HEADER;
        if (!is_code(at->source) || !can_include(choosing->glue, at->source))
            continue;
        if (has_wanted(choosing, at))
            return at;
        first = first ? first : at;
    }
    return has_header ? NULL : first;
}

static void unwant_declared(Choosing *choosing, const Node *code) {
    char *text = text_format("%s\n;", code ? code->text : "");
    Tokens tokens = c_tokens(text);
    CFunctions functions = c_functions(tokens);
    for (int i = 0; i < functions.count; i++)
        if (!token_is_any(functions.items[i].first, "return else do"))
            unwant(choosing, functions.items[i].name);
    c_functions_free(&functions);
    tokens_free(&tokens);
    free(text);
}

static void choose_for_code(Choosing *choosing) {
    const Manifest *manifest = choosing->glue->manifest;
    const Reading *end = choosing->readings + choosing->count;
    choosing->glue->is_cxx = choosing->glue->work->has_cxx;
    const Reading *chief = main_source(choosing);
    if (chief)
        include(choosing, chief);
    for (const Reading *reading = choosing->readings; reading < end; reading++)
        if (reading->source->kind == SOURCE_HEADER && !is_included(choosing, reading->source))
            include(choosing, reading);
    unwant_declared(choosing, node_get(manifest->document, "declare"));
    for (int i = 0; i < manifest->binding.step_count; i++)
        unwant_declared(choosing, manifest->code[i]);
    for (const Reading *reading = choosing->readings; reading < end; reading++)
        if (is_still_needed(choosing, reading))
            declare_rest(choosing, reading);
}

static void choose_for_entry(Choosing *choosing) {
    for (int i = 0; i < choosing->count && !choosing->glue->declares_entry; i++) {
        const Reading *reading = &choosing->readings[i];
        if (!mentions_entry(choosing, reading))
            continue;
        choosing->glue->is_cxx = reading->source->is_cxx;
        if (reading->source->own_flags)
            declare_rest(choosing, reading);
        else
            include(choosing, reading);
    }
}

// "f" of "space::f<float>". It lasts.
static const char *bare_name(const char *entry) {
    char *name = keep_forever(text_format("%.*s", (int)strcspn(entry, "< "), entry));
    return strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
}

static void read_wishes(Choosing *choosing) {
    const Manifest *manifest = choosing->glue->manifest;
    const Node *declarations = node_get(manifest->document, "declare");
    for (int i = 0; i < manifest->binding.step_count; i++) {
        if (manifest->code[i])
            want_names(choosing, manifest->code[i]->text);
        else
            want_names(choosing, choosing->entry = bare_name(manifest->binding.steps[i].entry));
    }
    if (!declarations)
        return;
    want_names(choosing, node_text(declarations, "declare"));
    const Reading own = {.tokens = c_tokens(declarations->text)};
    choosing->glue->declares_entry = mentions_entry(choosing, &own);
    tokens_free(&(Tokens){own.tokens.items});
}

static bool is_defined(const Choosing *choosing, const char *name) {
    for (const Reading *at = choosing->readings; at < choosing->readings + choosing->count; at++) {
        for (int i = 0; i < at->functions.count; i++) {
            const CFunction *function = &at->functions.items[i];
            if (function->is_defined && !function->is_system && text_equal(function->name, name))
                return true;
        }
    }
    return false;
}

void glue_choose_includes(Glue *glue) {
    const int count = glue->work->sources.count;
    Choosing choosing = {glue, allocate((size_t)count, sizeof(Reading)), count};
    for (int i = 0; i < count; i++) {
        Reading *reading = &choosing.readings[i];
        reading->source = &glue->work->sources.items[i];
        const bool is_c = is_code(reading->source) || reading->source->kind == SOURCE_HEADER;
        reading->tokens = c_tokens(is_c ? or_empty(reading->source->text) : "");
        reading->functions = c_functions(reading->tokens);
    }
    read_wishes(&choosing);
    for (int i = 0; i < choosing.wanted.count; i++) {
        const char *name = choosing.wanted.items[i];
        glue_note_name(glue, name, is_defined(&choosing, name), text_equal(name, choosing.entry));
    }
    if (manifest_has_code(glue->manifest))
        choose_for_code(&choosing);
    else
        choose_for_entry(&choosing);
    for (int i = 0; i < count; i++) {
        c_functions_free(&choosing.readings[i].functions);
        tokens_free(&choosing.readings[i].tokens);
    }
    texts_free(&choosing.wanted);
    free(choosing.readings);
}
