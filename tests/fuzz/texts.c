// What users type: cases, datasets, manifests with their expressions and sources, and flags.
#include "benchmark/runner/instruments.h"
#include "core/tuning.h"
#include "runner/cases/suites.h"
#include "runner/manifest/manifest.h"
#include "tests/fuzz/targets.h"
#include "worker/device/glsl/paste.h"
#include "worker/instance.h"
#include "worker/registry.h"

#include <stdlib.h>

// The first, middle and last cases go as far as their tensors' sizes.
static void plan_some(const Suite *suite) {
    const AssayOperator *op = registry_operator(suite->op->op.name);
    for (int step = 0; step <= 2; step++) {
        Choice choice;
        suite_item(suite, (suite->generator->count - 1) * step / 2, &choice);
        for (int i = 0; i < operator_param_count(op); i++)
            if (!op->params[i].preset && !(choice.given >> i & 1))
                return;
        char text[PARAMS_TEXT_SIZE];
        params_format(op, choice.values, text);
        Instance instance;
        instance_define(&instance, op, choice.values);
    }
}

void fuzz_cases(const char *bytes, size_t size) {
    (void)size;
    const Suite suite = suite_from_text(bytes, "--case");
    plan_some(&suite);
}

void fuzz_datasets(const char *bytes, size_t size) {
    Suites suites = {0};
    dataset_add(&suites, yaml_parse("d.yaml", bytes, size), NULL, "validation", false);
    for (int i = 0; i < suites.count; i++)
        plan_some(&suites.items[i]);
    free(suites.items);
}

void fuzz_expressions(const char *bytes, size_t size) {
    (void)size;
    const Value values[ASSAY_MAX_PARAMS] = {{{3}}, {{5}}, {{7}}, {{1}}};
    Instance gemm = {0};
    instance_define(&gemm, registry_operator("GEMM"), values);
    const Define defines[] = {{"TILE", "16"}, {"TWICE", "2 * TILE"}, {"SELF", bytes}};
    const Scope scope = {gemm.op, values, gemm.plan.tensors, defines, ASSAY_COUNT(defines)};
    Number result;
    free(expression_check(bytes, &scope));
    free(expression_evaluate(bytes, &scope, &result));
}

void fuzz_manifests(const char *bytes, size_t size) {
    int count = 0;
    free(manifests_read(save_as("k.yaml", bytes, size), false, &count));
}

void fuzz_shaders(const char *bytes, size_t size) {
    static const char MANIFEST[] = "{operator: Floor, variant: v, backend: GLES, source: k.comp, "
                                   "buffers: {0: src}, global: 1}";
    static Manifest **manifests;
    if (!manifests)
        manifests = manifests_read(save_as("k.yaml", MANIFEST, strlen(MANIFEST)), false, &(int){0});
    free(expand_pasting_macros(bytes));
    // An #include must not lead out of this folder.
    if (!memchr(bytes, '/', size) && save_as("k.comp", bytes, size))
        manifest_gather_sources(*manifests);
}

// The first byte chooses the flag.
void fuzz_flags(const char *bytes, size_t size) {
    const char *value = bytes + (size > 0);
    Span *spans = NULL;
    if (*bytes == 's') {
        options_parse_spans("filter-id", value, &spans);
    } else if (*bytes == 'i') {
        instruments_choose(value, &(Method){0});
    } else {
        space_size(value);
        char *tuning = space_draw(value, &(AssayRandom){size});
        space_holds(value, tuning);
        free(tuning);
    }
    free(spans);
}
