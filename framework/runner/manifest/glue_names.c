// Finds out whose a name in a manifest's C is: the C library's, a source's or Assay's.
#include "runner/manifest/glue.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARY_MACROS \
    "INFINITY NAN HUGE_VAL HUGE_VALF isfinite isnormal signbit fpclassify alloca RAND_MAX std"

// The functions of expressions, as macros.
static const char *const HELPERS[][2] = {
    {"min", "((a) < (b) ? (a) : (b))"},
    {"max", "((a) > (b) ? (a) : (b))"},
    {"ceildiv", "(((a) + (b) - 1) / (b))"},
    {"roundup", "(((a) + (b) - 1) / (b) * (b))"},
};

// This machine's library stands for that of any worker. The one for mathematics depends on the
// other, so a search covers both.
bool is_library_function(const char *name) {
    static void *library;
    if (!library)
        library = dlopen(LIBM_SO, RTLD_LAZY);
    return library && dlsym(library, name);
}

// In an object's table of names, one may end another, so only what follows is looked at there.
static bool holds_name(const char *bytes, size_t size, const char *name, bool is_text) {
    const char *end = bytes + size;
    const size_t length = strlen(name);
    for (const char *at = bytes; (at = memmem(at, (size_t)(end - at), name, length)); at++)
        if (is_text ? !is_name_character(at[length]) && (at == bytes || !is_name_character(at[-1]))
                    : at[length] == '\0')
            return true;
    return false;
}

bool foreign_code_names(const Compilation *work, const char *name) {
    for (int i = 0; i < work->sources.count; i++) {
        const Source *source = &work->sources.items[i];
        if (source->kind >= SOURCE_ASSEMBLY && source->text &&
            holds_name(source->text, source->size, name, source->kind < SOURCE_NASM))
            return true;
    }
    return false;
}

// A header or a library may well be there just to name one of the C library's functions.
static bool may_mean_library(const Compilation *work) {
    Texts words = manifest_flag_words(work->manifest);
    bool has_library = false;
    for (int i = 0; i < words.count; i++)
        has_library |= strncmp(words.items[i], "-l", 2) == 0 || strstr(words.items[i], ".so");
    texts_free(&words);
    bool has_code = false;
    for (int i = 0; i < work->sources.count; i++)
        has_code |= work->sources.items[i].kind != SOURCE_HEADER;
    return has_library || !has_code;
}

// A compiler puts its own code in place of floorf() or memcpy(), and a linker finds them anyway. So
// without care a user's function of such a name would pass untried.
void glue_note_name(Glue *glue, const char *name, bool is_defined, bool is_entry) {
    const bool is_function = is_library_function(name);
    if (is_function && (is_defined || is_entry || foreign_code_names(glue->work, name)))
        text_append(&glue->own_library_names, " ", "%s", name);
    glue->entry_must_be_own |=
        is_entry && is_function && !is_defined && !may_mean_library(glue->work);
    glue->needs_library |= (is_function && !is_defined) || strncmp(name, "M_", 2) == 0 ||
                           find_word(LIBRARY_MACROS, name) >= 0;
    glue->needs_bool |= find_word("bool true false", name) >= 0;
}

static bool sources_use(const Glue *glue, const Token *name) {
    for (const Token *token = glue->tokens.items; token < glue->first_step; token++)
        if (!token->is_system && tokens_equal(token, name))
            return true;
    return false;
}

// To be freed; or NULL.
static char *define_name(const Glue *glue, const Token *token) {
    const bool is_call = token_is(token + 1, "(");
    for (int i = 0; i < ASSAY_COUNT(HELPERS) && is_call; i++)
        if (token_is(token, HELPERS[i][0]))
            return text_format("#define %s(a, b) %s", HELPERS[i][0], HELPERS[i][1]);
    char *name = token_text(token);
    const int number = manifest_choice_number(glue->manifest, name);
    char *line =
        number < 0 ? NULL : text_format("const int %s __attribute__((unused)) = %d;", name, number);
    free(name);
    return line;
}

// A name such as RELU or min is Assay's only if the sources have none like it.
void glue_put_extra_names(const Glue *glue, const char *code, FILE *out) {
    Tokens tokens = c_tokens(code);
    Texts lines = {0};
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        char *line = token->is_name && !token_is_member(token) ? define_name(glue, token) : NULL;
        if (line && !sources_use(glue, token))
            LIST_ADD(lines,
                     text_format("#ifndef %.*s\n%s\n#endif\n", token->length, token->start, line));
        free(line);
    }
    texts_drop_repeats(&lines);
    for (int i = 0; i < lines.count; i++)
        fputs(lines.items[i], out);
    texts_free(&lines);
    tokens_free(&tokens);
}
