// Reads the inputs that a manifest fixes to given values.
#include "runner/manifest/manifest.h"

#include "runner/manifest/new_operator.h"

#include <stdlib.h>

enum { MAX_RANK = 4, MOST_SHOWN = 25 };

// One input's values, as they are written.
typedef struct {
    const char *name;
    int rank;            // 0 for a single number
    int sizes[MAX_RANK]; // of the outermost list first
    double *numbers;
    int count;
} Array;

// The first item at each depth sets the size that the others must have.
static void measure(Array *array, const Node *node) {
    for (; node->kind == NODE_LIST; node = node->items[0]) {
        if (node->count == 0)
            node_fail(node, "values: %s has an empty list", array->name);
        if (array->rank == MAX_RANK)
            node_fail(node, "values: %s has lists more than %d deep", array->name, MAX_RANK);
        array->sizes[array->rank++] = node->count;
    }
}

// A fraction such as 1/9 says a weight better than its digits do.
static double read_number(const Node *node, const char *name) {
    char *what = text_format("values: each element of %s", name);
    char *numerator = text_copy(node_text(node, what));
    char *slash = strchr(numerator, '/');
    Node part = *node;
    double divisor = 1;
    if (slash) {
        *slash = '\0';
        part.text = text_trim(slash + 1);
        divisor = node_number(&part, what);
    }
    if (divisor == 0)
        node_fail(node, "%s must be a number, not '%s'", what, node->text);
    part.text = text_trim(numerator);
    const double number = node_number(&part, what) / divisor;
    free(numerator);
    free(what);
    return number;
}

static void gather(Array *array, const Node *node, int depth) {
    const bool is_list = node->kind == NODE_LIST;
    if (is_list != (depth < array->rank) || (is_list && node->count != array->sizes[depth]))
        node_fail(node, "values: the rows of %s differ in length", array->name);
    if (!is_list)
        APPEND(array->numbers, array->count, read_number(node, array->name));
    for (int i = 0; i < node->count; i++)
        gather(array, node->items[i], depth + 1);
}

// The innermost list is a row. The outermost takes whatever dimensions are left.
static void add_conditions(char **conditions, const Array *array) {
    static const char *const PARTS[MAX_RANK] = {"width", "height", "channels", "batches"};
    for (int i = 0; i < array->rank && array->rank > 1; i++)
        text_append(conditions, " and ", "%s.%s == %d", array->name, PARTS[i],
                    array->sizes[array->rank - 1 - i]);
    if (array->rank == 0)
        text_append(conditions, " and ", "%s.count > 0", array->name);
    else
        text_append(conditions, " and ", "%s.count == %d", array->name, array->count);
}

static void add_summary(char **summary, const Array *array) {
    text_append(summary, "; ", "%s is %s", array->name, array->rank == 0 ? "all " : "[");
    for (int i = 0; i < assay_min(array->count, MOST_SHOWN); i++)
        text_append(summary, i == 0 ? "" : ", ", "%.9g", array->numbers[i]);
    if (array->count > MOST_SHOWN)
        text_append(summary, ", ", "and %d more", array->count - MOST_SHOWN);
    if (array->rank > 0)
        text_append(summary, "", "]");
}

static int find_input(const AssayOperator *op, const Node *key) {
    const int tensor = operator_find_tensor(op, key->text);
    const NewOperator *defined = catalogue_find(op->name)->defined;
    if (tensor >= 0 && defined && defined->definition.tensors[tensor].values)
        node_fail(key, "values: %s gives %s its values itself", op->name, key->text);
    if (tensor >= 0 && op->tensors[tensor].role == ASSAY_INPUT)
        return tensor;
    char *inputs = NULL;
    for (int i = 0; i < operator_tensor_count(op); i++)
        if (op->tensors[i].role == ASSAY_INPUT)
            text_append(&inputs, " ", "%s", op->tensors[i].name);
    node_fail(key, "values: %s has no input named '%s'%s", op->name, key->text,
              suggest_word(inputs, key->text));
}

static uint64_t hash_inputs(const FixedValues *values) {
    uint64_t hash = 0;
    for (int i = 0; i < ASSAY_MAX_TENSORS; i++) {
        const FixedInput *input = &values->inputs[i];
        if (input->numbers)
            hash = hash_bytes(hash + (uint64_t)i, input->numbers, input->count * sizeof(double));
    }
    return hash | 1;
}

void manifest_read_values(Manifest *manifest) {
    const Node *map = node_get(manifest->document, "values");
    if (map)
        node_expect_map(map, "values");
    if (!map || map->count == 0)
        return;
    Binding *binding = &manifest->binding;
    FixedValues *values = keep_forever(allocate(1, sizeof *values));
    char *conditions = binding->row.supports ? text_format("(%s)", binding->row.supports) : NULL;
    char *summary = NULL;
    for (int i = 0; i < map->count; i++) {
        const Node *key = map->keys[i];
        const int tensor = find_input(manifest->op, key);
        Array array = {manifest->op->tensors[tensor].name};
        measure(&array, map->items[i]);
        gather(&array, map->items[i], 0);
        add_conditions(&conditions, &array);
        add_summary(&summary, &array);
        values->inputs[tensor] =
            (FixedInput){keep_forever(array.numbers), (size_t)array.count, array.rank == 0,
                         keep_forever(text_format("%s:%d: values", key->file, key->line))};
    }
    values->hash = hash_inputs(values);
    values->summary = keep_forever(summary);
    binding->values = values;
    binding->row.supports = keep_forever(conditions);
}
