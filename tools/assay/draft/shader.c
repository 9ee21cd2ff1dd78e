// Reads the buffers and the uniforms of a shader.
#include "tools/assay/draft/signature.h"

#include "runner/files/yaml_tree.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

static const Token *find_token(const Token *first, const Token *end, const char *words) {
    while (first < end && !token_is_any(first, words))
        first++;
    return first < end ? first : end;
}

static void rename_argument(Argument *argument, const Token *name) {
    argument->name = keep_forever(token_text(name));
    argument->words = words_of(argument->name);
}

// Without one, a buffer's binding is 0, which only one can have.
static int read_binding(const Signature *signature, const Token *first, const Token *brace) {
    const Token *key = find_token(first, brace, "binding");
    const bool is_given = key + 2 < brace;
    bool is_clear = !is_given || isdigit((unsigned char)*key[2].start);
    const int binding = is_given ? (int)(strtol(key[2].start, NULL, 0) & INT_MAX) : 0;
    for (const Argument *each = signature->arguments; each < arguments_end(signature); each++)
        is_clear &= is_given || each->binding != 0;
    if (!is_clear)
        die("%s: the buffer %.*s needs a binding that is a number", signature->path,
            brace[-1].length, brace[-1].start);
    return binding;
}

// A buffer stands for its one member. The block's names may say more than that member's.
static void read_buffer(Signature *signature, const Token *first, const Token *brace,
                        const Token *end) {
    const Token *close = after_brackets(brace) - 1;
    const Token *member_end = find_token(brace, close, ";");
    Argument *buffer = signature_add(signature, brace + 1, member_end);
    buffer->binding = read_binding(signature, first, brace);
    if (close + 1 < end)
        rename_argument(buffer, close + 1);
    buffer->words = lasting("%s %s", buffer->words, words_of(keep_forever(token_text(brace - 1))));
    buffer->declaration =
        lasting("buffer %.*s { %s; }", brace[-1].length, brace[-1].start, buffer->declaration);
    if (find_token(first, brace, "readonly writeonly") < brace)
        buffer->access = find_token(first, brace, "readonly") < brace ? ACCESS_READ : ACCESS_WRITE;
    // GLES keeps every narrower type in words.
    if (buffer->type == ASSAY_U32 || buffer->type == ASSAY_S32)
        buffer->type = NO_TYPE;
    if (member_end + 1 < close)
        buffer->takes = TAKES_OTHER;
}

// One declaration may have several names, as in "uniform int width, height".
static void read_uniforms(Signature *signature, const Token *first, const Token *end) {
    while (token_is(first, "layout") && first + 1 < end)
        first = after_brackets(first + 1);
    const Token *comma = first;
    while (comma < end && !token_is(comma, ","))
        comma = after_brackets(comma);
    Argument *uniform = signature_add(signature, first, comma < end ? comma : end);
    if (!*uniform->name)
        die("%s: '%s' is not understood", signature->path, uniform->declaration);
    if (uniform->takes == TAKES_POINTER)
        uniform->takes = TAKES_OTHER;
    for (const Token *token = comma; token + 1 < end; token = after_brackets(token)) {
        if (!token_is(token, ","))
            continue;
        Argument *another = signature_add(signature, first, end);
        const char *declaration = another->declaration;
        *another = *uniform;
        another->declaration = declaration;
        rename_argument(another, token + 1);
    }
}

static void read_block(Signature *signature, const Token *brace, bool is_pushed) {
    const Token *close = after_brackets(brace) - 1;
    const int known = signature->count;
    for (const Token *first = brace + 1, *end; first < close; first = end + 1)
        if ((end = find_token(first, close, ";")) > first)
            read_uniforms(signature, first, end);
    for (int i = known; i < signature->count; i++)
        signature->arguments[i].is_pushed = is_pushed;
}

static void read_declaration(Signature *signature, const Token *first, const Token *end) {
    const Token *brace = find_token(first, end, "{");
    const Token *storage = find_token(first, brace, "buffer uniform");
    if (storage == brace || storage + 1 == end) // as in "layout(std430) buffer;"
        return;
    if (brace == end)
        read_uniforms(signature, first, end);
    else if (token_is(storage, "buffer"))
        read_buffer(signature, first, brace, end);
    else
        read_block(signature, brace, find_token(first, brace, "push_constant") < brace);
}

// GLES has none of these words, and no version from 400 on.
static bool is_for_vulkan(const Signature *signature, const Token *end) {
    const char *version = strstr(signature->text, "#version");
    return (version && strtol(version + strlen("#version"), NULL, 10) >= 400) ||
           find_token(signature->tokens.items, end, "push_constant constant_id local_size_x_id") <
               end;
}

void shader_read(Signature *signature) {
    const Token *const end = signature->tokens.items + signature->tokens.count;
    if (is_for_vulkan(signature, end))
        signature->backend = backend_named("Vulkan");
    signature->first = signature->body = signature->tokens.items;
    signature->end = end;
    signature->has_arguments = true;
    for (const Token *first = signature->first, *token = first, *next; token < end; token = next) {
        next = after_brackets(token);
        const bool is_function = token_is(token, "{") && token_is(token - 1, ")");
        if (token_is(token, ";"))
            read_declaration(signature, first, token);
        if (token_is(token, ";") || is_function)
            first = next;
    }
    signature_drop_repeats(signature);
}
