#include "validation/runner/hints.h"

#include "core/base.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// A cause is a pattern for a failure's first line, and a context is a part of any line.
static const struct {
    const char *cause, *context;
    const char *condition, *for_manifest, *for_plugin;
} HINTS[] = {
    {"reads *past the end of *", "", "it reads ahead by design",
     "declare the most with `overread: BYTES`", "declare the most with `.overread`"},
    {"writes *past the end of *", "", "it writes whole vectors by design",
     "declare the most with `overwrite: BYTES`", "declare the most with `.overwrite`"},
    {"writes between the rows of *", "", "it writes whole vectors by design",
     "declare the most with `overwrite: BYTES`", "declare the most with `.overwrite`"},
    {"assumes the offset or the alignment*", "", "it needs aligned tensors",
     "declare that with `align: BYTES`", "declare that with `.align`"},
    {"crashed: Segmentation fault", "seen with tensors at odd offsets", "it needs aligned tensors",
     "declare that with `align: BYTES`", "declare that with `.align`"},
    {"crashed: Bus error", "seen with tensors at odd offsets", "it needs aligned tensors",
     "declare that with `align: BYTES`", "declare that with `.align`"},
    {"crashed: Segmentation fault", "seen with gaps between rows", "it needs aligned rows",
     "declare that with `align: BYTES`", "declare that with `.align`"},
    {"ignores or confuses the stride*", "", "it needs dense rows",
     "pass the tensor's width in place of its stride", "declare that with `.dense`"},
    {"assumes that * starts as zero", "", "it adds to its output by design",
     "say what that starts as with `init`", "say what that starts as with `.init`"},
    {"ignores *: the result is that for *", "", "it is meant for that value alone",
     "say so in `requires`", "say so in `.supports`"},
};

// Beside an exact zero, no error is slight.
static bool may_be_rounding(const char *errors) {
    return strstr(errors, "slightly off") || strstr(errors, "expected 0 within") ||
           strstr(errors, "expected -0 within");
}

// No key allows a result that depends on what lies outside a tensor, or a stray access to the
// kernel's own memory.
static bool has_no_key(const Operator *op, const char *cause, const char *errors) {
    static const char END_OF[] = "past the end of ";
    const char *end_of = strstr(cause, END_OF);
    const int tensor = end_of ? operator_find_tensor(&op->op, end_of + strlen(END_OF)) : -1;
    if (end_of && (tensor < 0 || (*cause == 'w' && op->op.tensors[tensor].role == ASSAY_INPUT)))
        return true;
    return strstr(errors, "depends on what lies there") || strstr(cause, "its scratch memory");
}

char *hint_for_failure(const Operator *op, const Entry *kernel, const char *errors) {
    if (op->has_measured_bound && may_be_rounding(errors))
        return text_copy("the bound is measured from the reference; a kernel that rounds more by "
                         "design needs a `tolerance`");
    char *cause = text_format("%.*s", (int)strcspn(errors, "\n"), errors);
    char *hint = NULL;
    const bool may_have_hint = kernel->is_outside && !has_no_key(op, cause, errors);
    for (int i = 0; i < ASSAY_COUNT(HINTS) && may_have_hint && !hint; i++)
        if (fnmatch(HINTS[i].cause, cause, 0) == 0 && strstr(errors, HINTS[i].context))
            hint = text_format("if %s, %s", HINTS[i].condition,
                               kernel->binding ? HINTS[i].for_manifest : HINTS[i].for_plugin);
    free(cause);
    return hint;
}
