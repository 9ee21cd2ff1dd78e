// Reads one call or launch of a manifest, with what it passes.
#include "runner/manifest/manifest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BINDING = 255 };

// For "name(inside)", where that bracket closes at the very end, returns the inside; or NULL.
static char *split_call(const char *text, char name[WORD_SIZE]) {
    const size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    const char *open = text + length + strspn(text + length, " ");
    if (*open != '(' || length == 0 || length >= WORD_SIZE)
        return NULL;
    const char *close = open;
    for (int depth = 1; depth > 0 && *++close;)
        depth += (*close == '(') - (*close == ')');
    if (*close != ')' || close[1])
        return NULL;
    *(char *)mempcpy(name, text, length) = '\0';
    return text_trim(keep_forever(text_format("%.*s", (int)(close - open - 1), open + 1)));
}

static int find_cast(const char *name) {
    for (int i = 0; CASTS[i].name; i++)
        if (strcasecmp(CASTS[i].name, name) == 0)
            return i;
    return -1;
}

// A parameter or a define that is spelled exactly so comes before a tensor in another letter case.
static int find_tensor(const Manifest *manifest, const char *name) {
    const int param = operator_find_param(manifest->op, name);
    bool is_number = param >= 0 && text_equal(manifest->op->params[param].name, name);
    for (int i = 0; i < manifest->binding.define_count; i++)
        is_number |= text_equal(manifest->binding.defines[i].name, name);
    return is_number ? -1 : operator_find_tensor(manifest->op, name);
}

static void read_wrapped(const Manifest *manifest, const Node *node, const char *key,
                         const char *name, BoundArg *arg) {
    const bool is_local = strcasecmp(name, "local") == 0;
    if (arg->cast < 0 && manifest->backend->language != LANGUAGE_OPENCL_C)
        node_fail(node, "%s: only an OpenCL kernel takes %s()", key, name);
    arg->tensor = is_local ? -1 : find_tensor(manifest, node->text);
    if (arg->cast < 0 && !is_local && arg->tensor < 0)
        node_fail(node, "%s: image() takes a tensor, not '%s'", key, node->text);
    if (arg->tensor < 0) {
        arg->passing = is_local ? PASS_LOCAL : PASS_NUMBERS;
        arg->parts[0] = manifest_expression(manifest, node, key);
        return;
    }
    arg->passing = arg->cast < 0 ? PASS_IMAGE : PASS_CONVERTED;
    if (arg->cast >= 0 && (CASTS[arg->cast].tensor_type < 0 ||
                           manifest->op->tensors[arg->tensor].role != ASSAY_INPUT))
        node_fail(node,
                  "%s: only an input can be converted, and only to a real type or a whole one of "
                  "up to 32 bits",
                  key);
}

static BoundArg read_argument(const Manifest *manifest, const Node *node, const char *key) {
    BoundArg arg = {PASS_NUMBERS, .tensor = -1, .cast = -1,
                    .origin = keep_forever(text_format("%s:%d: %s", node->file, node->line, key))};
    if (node->kind == NODE_LIST) {
        if (node->count < 1 || node->count > MAX_PARTS || !backend_is_device(manifest->backend))
            node_fail(node, "%s: a list makes a vector of up to %d numbers, for %s only", key,
                      MAX_PARTS, backend_names(backend_is_device, " and "));
        for (int i = 0; i < node->count; i++)
            arg.parts[i] = manifest_expression(manifest, node->items[i], key);
        return arg;
    }
    char name[WORD_SIZE];
    Node inside = *node;
    inside.text = split_call(node_text(node, key), name);
    if (find_word("null ~", node->text) >= 0)
        arg.passing = PASS_NULL;
    else if ((arg.memory = manifest_find_memory(manifest, node->text)) >= 0)
        arg.passing = PASS_MEMORY;
    else if ((arg.tensor = find_tensor(manifest, node->text)) >= 0)
        arg.passing = PASS_TENSOR;
    else if (inside.text &&
             ((arg.cast = find_cast(name)) >= 0 || find_word("local image", name) >= 0))
        read_wrapped(manifest, &inside, key, name, &arg);
    else
        arg.parts[0] = manifest_expression(manifest, node, key);
    return arg;
}

static BoundArg *add_argument(const Manifest *manifest, BoundStep *step, const Node *node,
                              const char *key) {
    if (step->arg_count == ASSAY_MAX_ARGS)
        node_fail(node, "%s: a kernel may take at most %d arguments", key, ASSAY_MAX_ARGS);
    step->args[step->arg_count] = read_argument(manifest, node, key);
    return &step->args[step->arg_count++];
}

static void read_shader_arguments(const Manifest *manifest, const Node *map, BoundStep *step) {
    const Node *buffers = demand_key(map, "buffers");
    const Node *uniforms = node_get(map, "uniforms");
    node_expect_map(buffers, "buffers");
    if (uniforms)
        node_expect_map(uniforms, "uniforms");
    for (int i = 0; i < buffers->count; i++) {
        const double place = node_number(buffers->keys[i], "buffers: a binding");
        BoundArg *arg = add_argument(manifest, step, buffers->items[i], "buffers");
        if (place != floor(place) || place < 0 || place > MAX_BINDING ||
            arg->passing == PASS_NUMBERS)
            node_fail(buffers->keys[i], "buffers: each maps a binding from 0 to %d to a tensor",
                      MAX_BINDING);
        arg->binding = (int)place + 1;
    }
    for (int i = 0; uniforms && i < uniforms->count; i++) {
        BoundArg *arg = add_argument(manifest, step, uniforms->items[i], "uniforms");
        if (arg->passing != PASS_NUMBERS)
            node_fail(uniforms->items[i], "uniforms: %s takes numbers; tensors go in 'buffers'",
                      uniforms->keys[i]->text);
        arg->uniform = uniforms->keys[i]->text;
    }
}

static void read_sizes(const Manifest *manifest, const Node *node, const char *key,
                       const char *sizes[3]) {
    if (node_item_count(node) > 3) {
        // Reports an expression that YAML cut in two, which is the likelier fault.
        for (int i = 0; i < node_item_count(node); i++)
            manifest_expression(manifest, node_item(node, i), key);
        node_fail(node, "%s has at most 3 sizes", key);
    }
    for (int i = 0; i < node_item_count(node); i++)
        sizes[i] = manifest_expression(manifest, node_item(node, i), key);
}

const char *call_keys(Language language) {
    static const char *const KEYS[] = {
        [LANGUAGE_C] = "entry args",
        [LANGUAGE_OPENCL_C] = "entry args global local",
        [LANGUAGE_GLSL] = "buffers uniforms global",
    };
    _Static_assert(ASSAY_COUNT(KEYS) == LANGUAGE_COUNT, "each language needs its keys");
    return KEYS[language];
}

void manifest_read_call(Manifest *manifest, const Node *map, StepRole role) {
    const bool is_shader = manifest->backend->language == LANGUAGE_GLSL;
    BoundStep *step = manifest_add_step(manifest, role, map);
    const Node *args = is_shader ? NULL : demand_key(map, "args");
    step->entry = is_shader ? "main" : manifest_entry(manifest, demand_key(map, "entry"));
    for (int i = 0; i < node_item_count(args); i++)
        add_argument(manifest, step, node_item(args, i), "args");
    if (is_shader)
        read_shader_arguments(manifest, map, step);
    if (backend_is_device(manifest->backend)) {
        read_sizes(manifest, demand_key(map, "global"), "global", step->global);
        read_sizes(manifest, node_get(map, "local"), "local", step->local);
    }
    step->entry_origin = key_origin(map, "entry");
    step->args_origin = key_origin(map, is_shader ? "buffers" : "args");
    step->uniforms_origin = key_origin(map, "uniforms");
    step->global_origin = key_origin(map, "global");
    step->local_origin = key_origin(map, "local");
}
