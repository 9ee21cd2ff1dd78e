// Compiles the functions of a new operator, and hands it to a worker.
#include "runner/manifest/new_operator.h"

#include "core/fingerprint.h"
#include "runner/manifest/narrowing.h"

#include <stdlib.h>

// What a `draw` without a source of its own takes from the reference.
#define INHERITED_KEYS "source include defines flags compiler"

typedef struct {
    const NewOperator *defined;
    int host;
    uint64_t fingerprint; // of all that has been handed over
} Loading;

static const int *tensor_types(const Definition *definition) {
    int *types = keep_forever(allocate(ASSAY_MAX_TENSORS, sizeof *types));
    for (int i = 0; i < ASSAY_MAX_TENSORS; i++)
        types[i] = definition->is_amendment ? TYPE_VARIES : definition->tensors[i].type;
    return types;
}

static Manifest *read_function(const Loading *loading, const Node *map, const AssayOperator *op) {
    const NewOperator *defined = loading->defined;
    return manifest_of_function(map, defined->folder, op, tensor_types(&defined->definition),
                                loading->host);
}

// Takes the library's path.
static void hand_over(Loading *loading, int which, Manifest *function, char *library,
                      const char *origin) {
    if (!library)
        die("%s", function->compile_error);
    function->build = manifest_describe_build(function, library);
    loading->fingerprint = hash_text(loading->fingerprint, function->build.fingerprint);
    Wire *request = link_begin(&hosts.links[loading->host], REQUEST_DEFINE_FUNCTION);
    wire_put_text(request, function->op->name);
    wire_put_int(request, which);
    wire_put_text(request, origin);
    wire_binding(request, &function->binding);
    put_shared_object(request, library);
    host_extend_setup(loading->host);
    free(library);
}

static void load_draw(Loading *loading, int input) {
    const NewOperator *defined = loading->defined;
    const Node *given = defined->functions[input];
    const AssayOperator drawing = operator_for_drawing(&defined->definition.op, input);
    Node *map = node_select(given, NULL, given);
    if (!node_get(given, "source"))
        node_merge(map, node_select(defined->functions[FUNCTION_REFERENCE], INHERITED_KEYS, NULL));
    Manifest *function =
        read_function(loading, map, keep_forever(duplicate(&drawing, sizeof drawing)));
    const char *origin = keep_forever(text_format("%s:%d: draw", given->file, given->line));
    hand_over(loading, input, function, manifest_compile(function), origin);
}

static void load_narrowed(Loading *loading, const Manifest *reference, const char *why_not,
                          const char *origin) {
    const NewOperator *defined = loading->defined;
    Manifest *function =
        read_function(loading, defined->functions[FUNCTION_REFERENCE], &defined->definition.op);
    narrow_function(function, reference);
    char *library = why_not ? NULL : manifest_compile(function);
    if (!library)
        die("%s: no bound can be measured, so give the operator a `tolerance`: %s%s", origin,
            why_not ? why_not
                    : "it cannot be built with floats for its doubles, as `long double` and some "
                      "headers cannot\n",
            or_empty(function->compile_error));
    hand_over(loading, FUNCTION_NARROWED, function, library, origin);
}

static const Manifest *load_reference(Loading *loading) {
    const NewOperator *defined = loading->defined;
    const char *origin = key_origin(defined->document, "reference");
    Manifest *function =
        read_function(loading, defined->functions[FUNCTION_REFERENCE], &defined->definition.op);
    char *library = manifest_compile(function);
    const char *why_not = library ? why_not_narrowed(function, library) : NULL;
    hand_over(loading, FUNCTION_REFERENCE, function, library, origin);
    if (defined->is_measured)
        load_narrowed(loading, function, why_not, origin);
    return function;
}

void new_operator_load(Operator *op, int host) {
    NewOperator *defined = op->defined;
    if (!defined || defined->is_loaded[host])
        return;
    defined->is_loaded[host] = true;
    Wire *request = link_begin(&hosts.links[host], REQUEST_DEFINE);
    wire_definition(request, &defined->definition);
    Loading loading = {defined, host,
                       hash_bytes(hosts.all[host].fingerprint, request->bytes, request->size)};
    host_extend_setup(host);
    const Manifest *reference = load_reference(&loading);
    for (int i = 0; i < ASSAY_MAX_TENSORS; i++)
        if (defined->functions[i])
            load_draw(&loading, i);
    if (host != op->host)
        return;
    op->fingerprint =
        keep_forever(fingerprint_text(hash_text(loading.fingerprint, or_empty(op->fingerprint))));
    if (!defined->definition.is_amendment)
        op->kernels[0]->build = reference->build;
}
