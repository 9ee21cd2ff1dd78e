// Writes the function through which a worker calls a manifest's entry.
#include "runner/manifest/manifest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool text_declares(const char *text, const char *function) {
    for (const char *at = text; (at = strstr(at, function)); at++) {
        const char *after = at + strlen(function);
        if ((at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_')) &&
            after[strspn(after, " \t\r\n")] == '(')
            return true;
    }
    return false;
}

static const char *parameter_type(const Manifest *manifest, const BoundArg *arg) {
    if (arg->passing != PASS_NUMBERS)
        return "void *";
    const Binding *binding = &manifest->binding;
    Number number;
    free(expression_evaluate(
        arg->parts[0],
        &(Scope){manifest->op, .defines = binding->defines, .define_count = binding->define_count},
        &number));
    const Cast *cast = &CASTS[arg->cast >= 0 ? arg->cast : number.is_real];
    if (cast->kind == ASSAY_FLOATING)
        return cast->name;
    return cast->size == 8 ? "long" : cast->kind == ASSAY_UNSIGNED ? "unsigned" : "int";
}

char *manifest_adapter(const Manifest *manifest) {
    char *parameters = NULL;
    char *arguments = NULL;
    for (int i = 0; i < manifest->binding.steps->arg_count; i++) {
        text_append(&parameters, ", ", "%s assay_%d",
                    parameter_type(manifest, &manifest->binding.steps->args[i]), i + 1);
        text_append(&arguments, ", ", "assay_%d", i + 1);
    }
    char *place = text_copy(manifest->binding.steps->args_origin);
    for (char *at = place; (at = strpbrk(at, "\"\\\n"));)
        *at = '?';
    char *text =
        text_format("#pragma GCC diagnostic error \"-Wint-conversion\"\n"
                    "__attribute__((visibility(\"default\"))) void " ADAPTER "(%s);\n"
                    "#line 1 \"%s\"\nvoid " ADAPTER "(%s) { %s(%s); }\n",
                    parameters, place, parameters, manifest->binding.steps->entry, arguments);
    free(place);
    free(arguments);
    free(parameters);
    return text;
}
