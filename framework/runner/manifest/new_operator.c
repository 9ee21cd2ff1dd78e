#include "runner/manifest/new_operator.h"
#include "runner/manifest/unfinished.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#define AMENDMENT_KEYS NEW_OPERATOR " reference tolerance"
#define KEYS       \
    AMENDMENT_KEYS \
    " meaning parameters inputs outputs requires axes flops sets validation benchmark"

const char *node_short_name(const Node *node, const char *what) {
    const char *name = node_identifier(node, what);
    if (strlen(name) > WORD_SIZE / 2)
        node_fail(node, "%s: a name may hold up to %d characters", what, WORD_SIZE / 2);
    return name;
}

Node *node_select(const Node *map, const char *keys, const Node *more) {
    Node *selected = keep_forever(duplicate(&(Node){NODE_MAP, map->file, map->line}, sizeof *map));
    for (int i = 0; i < map->count; i++)
        if (find_word(keys, map->keys[i]->text) >= 0)
            node_merge(selected,
                       &(Node){.items = &map->items[i], .keys = &map->keys[i], .count = 1});
    if (more)
        node_merge(selected, more);
    return selected;
}

const char *new_operator_expression(const NewOperator *defined, const Node *node, const char *key) {
    return manifest_expression(&(Manifest){.op = &defined->definition.op}, node, key);
}

static StatedTolerance read_tolerance(const Node *node) {
    StatedTolerance tolerance = {.is_stated = node != NULL};
    if (!node || (node->kind == NODE_TEXT && strcasecmp(node->text, "exact") == 0))
        return tolerance;
    if (node->kind != NODE_MAP || node->count == 0)
        node_fail(node, "tolerance is `exact`, or a mapping of ulp, abs and rel, as in {ulp: 2}");
    node_check_keys(node, "ulp abs rel");
    double *const parts[] = {&tolerance.ulp, &tolerance.abs, &tolerance.rel};
    for (int i = 0; i < node->count; i++) {
        const double part = node_number(node->items[i], "a tolerance");
        if (part < 0)
            node_fail(node->items[i], "a tolerance cannot be negative");
        *parts[find_word("ulp abs rel", node->keys[i]->text)] = part;
    }
    return tolerance;
}

static bool may_be_real(const Definition *definition, int tensor) {
    const TensorRule *rule = &definition->tensors[tensor];
    if (definition->is_amendment)
        return true;
    if (rule->type != TYPE_VARIES)
        return assay_types[rule->type].is_float;
    char name[WORD_SIZE];
    for (const char *rest = definition->op.params[rule->type_param].choices;
         next_word(&rest, name);)
        if (assay_types[find_element_type(name)].is_float)
            return true;
    return false;
}

static bool has_movable_input(const Definition *definition) {
    const AssayOperator *op = &definition->op;
    for (int i = 0; i < operator_tensor_count(op); i++)
        if (op->tensors[i].role == ASSAY_INPUT &&
            (may_be_real(definition, i) || !op->tensors[i].domain.always_drawn))
            return true;
    return false;
}

// An output's own comes before the operator's.
static void read_tolerances(NewOperator *defined) {
    Definition *definition = &defined->definition;
    const Node *outputs = node_get(defined->document, "outputs");
    const StatedTolerance shared = read_tolerance(node_get(defined->document, "tolerance"));
    for (int i = 0; i < operator_tensor_count(&definition->op); i++) {
        const AssayOperand *operand = &definition->op.tensors[i];
        const Node *own = node_get(node_get(outputs, operand->name), "tolerance");
        definition->tensors[i].tolerance = own ? read_tolerance(own) : shared;
        defined->is_measured |= operand->role == ASSAY_OUTPUT && may_be_real(definition, i) &&
                                !definition->tensors[i].tolerance.is_stated;
    }
    if (defined->is_measured && !has_movable_input(definition))
        die("%s: no bound can be measured, so give the operator a `tolerance`: all its inputs are "
            "whole numbers that are drawn or fixed, so its reference has nothing to respond to",
            key_origin(defined->document, "outputs"));
}

static void read_new(NewOperator *defined, const Node *name) {
    Definition *definition = &defined->definition;
    const Node *document = defined->document;
    const Node *node;
    definition->op.name = name->text;
    node = node_get(document, "meaning");
    definition->op.meaning =
        node ? node_text(node, "meaning") : "What its manifest's reference computes.";
    new_operator_read_params(defined);
    if ((node = node_get(document, "requires")))
        definition->condition = new_operator_expression(defined, node, "requires");
    new_operator_read_tensors(defined);
    new_operator_read_axes(defined);
    if ((node = node_get(document, "flops")))
        definition->flops = new_operator_expression(defined, node, "flops");
}

static void read_amendment(NewOperator *defined, const Operator *known) {
    const Node *document = defined->document;
    for (int i = 0; i < document->count; i++)
        if (find_word(AMENDMENT_KEYS, document->keys[i]->text) < 0)
            node_fail(document->keys[i],
                      "'%s' needs `inputs` and `outputs`; without those, %s only gets another "
                      "reference",
                      document->keys[i]->text, known->op.name);
    for (int i = 0; i < operator_tensor_count(&known->op); i++)
        if (known->op.tensors[i].counter)
            node_fail(document, "%s gives a list, so it cannot get another reference",
                      known->op.name);
    defined->definition = (Definition){known->op, .is_amendment = true};
}

static Operator *add_to_catalogue(NewOperator *defined, Operator *known) {
    const AssayOperator *op = &defined->definition.op;
    if (defined->definition.is_amendment) {
        warn_user("note: the kernels of %s are checked against your reference", op->name);
        return known;
    }
    catalogue_add_operator(&(Operator){*op, .kind = known ? OPERATOR_REPLACING : OPERATOR_OUTSIDE,
                                       .suites = new_operator_suites(defined)});
    Operator *added = catalogue_find(op->name);
    const AssayKernel reference = {op->name, PORTABLE_BACKEND, REFERENCE_VARIANT};
    operator_add_kernel(added, entry_create(&reference, added->host, NULL));
    return added;
}

static void read_document(const Node *document, const char *folder) {
    if (node_get(document, "operator"))
        node_fail(node_get(document, "operator"),
                  "a kernel needs a document of its own; put a line of --- before it");
    node_check_keys(document, KEYS);
    NewOperator *defined = keep_forever(allocate(1, sizeof *defined));
    *defined = (NewOperator){.document = document, .folder = folder};
    const Node *name = node_get(document, NEW_OPERATOR);
    Operator *known = catalogue_find(node_short_name(name, NEW_OPERATOR));
    const bool amends = known && !node_get(document, "inputs") && !node_get(document, "outputs");
    if (known && known->defined)
        node_fail(name, "%s is defined already, at %s", name->text,
                  key_origin(known->defined->document, NEW_OPERATOR));
    if (known && known->kind != OPERATOR_BUNDLED && !amends)
        node_fail(name, "a plug-in defines %s already", name->text);
    if (amends)
        read_amendment(defined, known);
    else
        read_new(defined, name);
    read_tolerances(defined);
    defined->functions[FUNCTION_REFERENCE] = demand_key(document, "reference");
    node_expect_map(defined->functions[FUNCTION_REFERENCE], "reference");

    Operator *op = add_to_catalogue(defined, known);
    op->defined = defined;
    op->has_manifest = true;
    op->has_measured_bound = defined->is_measured;
    new_operator_load(op, op->host);
    for (int i = 0; i < op->kernel_count; i++)
        new_operator_load(op, op->kernels[i]->host);
}

void new_operators_read(const char *path) {
    const Node *documents = yaml_read(path);
    unfinished_refuse(documents);
    const char *folder = dirname(keep_forever(text_copy(path)));
    for (int i = 0; i < documents->count; i++)
        for (int j = 0; j < node_item_count(documents->items[i]); j++)
            if (node_get(node_item(documents->items[i], j), NEW_OPERATOR))
                read_document(node_item(documents->items[i], j), folder);
}
