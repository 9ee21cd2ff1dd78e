#include "worker/device/gles/declarations.h"

#include "core/base.h"
#include "worker/device/named_args.h"

// The prelude has a set of macros for each, which start with its name.
static const struct {
    int bit;
    const char *name;
} VIEWS[] = {{ASSAY_WORDS, "WORD"}, {ASSAY_PAIRS, "PAIR"}, {ASSAY_PACKETS, "PACKET"}};

static int views_of(const AssayArg *arg) {
    const int chosen = arg->size & (ASSAY_WORDS | ASSAY_PAIRS | ASSAY_PACKETS);
    // Views that are missing are made from words, and words from packets.
    if (chosen)
        return chosen & ASSAY_PACKETS ? chosen : chosen | ASSAY_WORDS;
    const int size = assay_types[arg->tensor->type].size;
    if (size == 4)
        return ASSAY_WORDS | ASSAY_PACKETS;
    return size == 2 && arg->kind == ASSAY_ARG_OUTPUT ? ASSAY_WORDS | ASSAY_PAIRS : ASSAY_WORDS;
}

static void declare_tensor(char **text, const AssayArg *arg, int binding) {
    const char *name = arg->uniform;
    const bool is_output = arg->kind == ASSAY_ARG_OUTPUT;
    const int shift = 2 - assay_types[arg->tensor->type].size / 2;
    for (int i = 0; i < ASSAY_COUNT(VIEWS); i++)
        if (views_of(arg) & VIEWS[i].bit)
            text_append(text, "", "%s_BLOCK(%s, %s, %d)\n", VIEWS[i].name,
                        is_output ? "READ_WRITE" : "readonly", name, binding);
    for (int i = 0; i < ASSAY_COUNT(VIEWS); i++) {
        const char *way = views_of(arg) & VIEWS[i].bit ? "" : "MIMIC_";
        text_append(text, "", "%s%s_READ(%s, %d)\n", way, VIEWS[i].name, name, shift);
        if (is_output)
            text_append(text, "", "%s%s_WRITE(%s, %d)\n", way, VIEWS[i].name, name, shift);
    }
    append_tensor_functions(text, arg);
    text_append(text, "", "%s_EXTRAS(%s)\n", named_arg_type(arg), name);
    if (is_output)
        text_append(text, "", "OUTPUT_EXTRAS(%s, %d)\n", name, shift);
}

char *glsl_declarations(const Launch *launch) {
    char *text = text_format("%s\n", launch->dialect);
    for (int i = 0, binding = 0; i < launch->arg_count; i++) {
        const AssayArg *arg = &launch->args[i];
        const bool is_tensor = arg_is_tensor(arg);
        text_append(&text, "", "layout(location = %d) uniform %s %s%s;\n", i,
                    is_tensor ? "ivec4" : named_arg_type(arg), arg->uniform,
                    is_tensor ? "_layout" : "");
        if (is_tensor)
            declare_tensor(&text, arg, binding++);
    }
    return text;
}

int glsl_block_count(const Launch *launch) {
    int count = 0;
    for (const AssayArg *arg = launch->args; arg < launch->args + launch->arg_count; arg++)
        for (int i = 0; arg_is_tensor(arg) && i < ASSAY_COUNT(VIEWS); i++)
            count += (views_of(arg) & VIEWS[i].bit) != 0;
    return count;
}
