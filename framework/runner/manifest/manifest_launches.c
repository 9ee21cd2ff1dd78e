#include "runner/manifest/manifest_launches.h"

#include "core/vulkan_features.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

void manifest_read_sizes(const Manifest *manifest, const Node *node, const char *key,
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

// A launch's own define takes the place of the kernel's of that name.
static void add_own_defines(Binding *binding, const Node *defines) {
    node_expect_map(defines, "defines");
    for (int i = 0; i < defines->count; i++) {
        int kept = 0;
        for (int j = 0; j < binding->define_count; j++)
            if (!text_equal(binding->defines[j].name, defines->keys[i]->text))
                binding->defines[kept++] = binding->defines[j];
        binding->define_count = kept;
        manifest_add_define(binding, defines->keys[i], defines->items[i]);
    }
}

void manifest_read_launch(Manifest *manifest, const Node *map, StepRole role) {
    BoundStep *step = manifest_add_step(manifest, role, map);
    manifest->step_maps[manifest->binding.step_count - 1] = map;
    if (node_get(map, "source") || !node_get(manifest->document, "source"))
        demand_key(map, "source");
    else
        demand_key(manifest->document, "source");
    // The launch's expressions see its own defines too.
    Manifest seen = *manifest;
    if (map != manifest->document && node_get(map, "defines"))
        add_own_defines(&seen.binding, node_get(map, "defines"));
    memcpy(step->defines, seen.binding.defines, sizeof step->defines);
    step->define_count = seen.binding.define_count;
    if (language_is_glsl(manifest->language))
        manifest_read_shader_call(&seen, map, step);
    else
        manifest_read_entry(&seen, map, step);
    manifest_read_sizes(&seen, demand_key(map, "global"), "global", step->global);
    manifest_read_sizes(&seen, node_get(map, "local"), "local", step->local);
    if (node_get(map, "shared"))
        step->shared = manifest_expression(&seen, node_get(map, "shared"), "shared");
    step->shared_origin = key_origin(map, "shared");
    step->global_origin = key_origin(map, "global");
    step->local_origin = key_origin(map, "local");
}

void manifest_read_launches(Manifest *manifest, const char *key, StepRole role) {
    const Language language = manifest->language;
    const char *keys = keep_forever(text_format("%s source defines%s", call_keys(language),
                                                language == LANGUAGE_GLSL ? "" : " flags"));
    const Node *launches = node_get(manifest->document, key);
    for (int i = 0; i < node_item_count(launches); i++) {
        const Node *launch = node_item(launches, i);
        if (launch->kind != NODE_MAP)
            node_fail(launch, "%s: on a device it is a list of launches, each with the keys: %s",
                      key, keys);
        node_check_keys(launch, keys);
        manifest_read_launch(manifest, launch, role);
    }
}

static void check_vulkan_features(const Manifest *manifest) {
    const char *known = keep_forever(vulkan_feature_names());
    char word[WORD_SIZE];
    for (const char *rest = manifest->binding.row.features; next_word(&rest, word);)
        if (find_word(known, word) < 0)
            node_fail(node_get(manifest->document, "features"),
                      "features: '%s' is none that Assay can turn on%s", word,
                      suggest_word(known, word));
}

static void check_form_of_extensions(const Manifest *manifest) {
    static const struct {
        const char *pattern, *example;
    } FORMS[LANGUAGE_COUNT] = {
        [LANGUAGE_OPENCL_C] = {"^cl(es)?_[[:alnum:]]+_[[:alnum:]_]+$", "cl_khr_fp16"},
        [LANGUAGE_GLSL] = {"^GL_[[:alnum:]]+_[[:alnum:]_]+$", "GL_OES_texture_buffer"},
        [LANGUAGE_CUDA] = {"^sm_[1-9][0-9]{1,2}a?$", "sm_80"},
    };
    const Language language = manifest->backend->language;
    regex_t form;
    if (regcomp(&form, FORMS[language].pattern, REG_EXTENDED | REG_NOSUB) != 0)
        die_out_of_memory();
    char word[WORD_SIZE];
    for (const char *rest = manifest->binding.row.features; next_word(&rest, word);)
        if (regexec(&form, word, 0, NULL, 0) != 0)
            node_fail(node_get(manifest->document, "features"),
                      "features: '%s' cannot name an extension of %s; those are like %s", word,
                      manifest->backend->api, FORMS[language].example);
    regfree(&form);
}

// Any driver may add an extension, but Vulkan's must each be turned on.
void manifest_check_extensions(const Manifest *manifest) {
    if (manifest->backend->language == LANGUAGE_VULKAN)
        check_vulkan_features(manifest);
    else
        check_form_of_extensions(manifest);
}
