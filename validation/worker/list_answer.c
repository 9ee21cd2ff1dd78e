#include "validation/worker/list_answer.h"

#include "core/base.h"
#include "core/sort.h"
#include "core/tensor.h"

#include <stdlib.h>

typedef struct {
    AssayList list;
    ListAnswer answer;
    AssayType type;
    size_t room;
} Collector;

static const double *fields_of(const ListAnswer *answer, size_t entry) {
    return answer->fields + entry * (size_t)answer->columns;
}

static int compare_keys(const double *a, const double *b, int keys) {
    for (int i = keys; i-- > 0;)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static void collect(AssayList *list, const AssayEntry *entry) {
    Collector *collector = (Collector *)list;
    ListAnswer *answer = &collector->answer;
    const size_t columns = (size_t)answer->columns;
    if (answer->count == collector->room) {
        const size_t room = collector->room = 2 * collector->room + 64;
        answer->fields = reallocate(answer->fields, room * columns, sizeof(double));
        answer->certainties = reallocate(answer->certainties, room, 1);
        if (answer->bounds)
            answer->bounds = reallocate(answer->bounds, room * columns, sizeof(float));
    }
    for (size_t i = 0, place = answer->count * columns; i < columns; i++, place++) {
        const double field = entry->fields[i];
        const float bound = bound_with_rounding(collector->type, field, entry->bounds[i]);
        answer->fields[place] = bound > 0 ? field : assay_round_to(collector->type, field);
        if (bound > 0 && !answer->bounds)
            answer->bounds = allocate(collector->room * columns, sizeof(float));
        if (answer->bounds)
            answer->bounds[place] = bound;
    }
    answer->certainties[answer->count++] = (uint8_t)entry->certainty;
    answer->sure += entry->certainty == ASSAY_SURELY_IN;
}

static int compare_entries(const void *a, const void *b, void *context) {
    const ListAnswer *answer = context;
    return compare_keys(fields_of(answer, *(const size_t *)a),
                        fields_of(answer, *(const size_t *)b), answer->keys);
}

// Replaces the array with one in this order.
static void *reorder(void *array, size_t size, const size_t *order, size_t count) {
    char *sorted = array ? allocate(count, size) : NULL;
    for (size_t i = 0; sorted && i < count; i++)
        memcpy(sorted + i * size, (char *)array + order[i] * size, size);
    free(array);
    return sorted;
}

static bool is_sorted(const ListAnswer *answer) {
    for (size_t i = 1; i < answer->count; i++)
        if (compare_keys(fields_of(answer, i - 1), fields_of(answer, i), answer->keys) >= 0)
            return false;
    return true;
}

static void sort_answer(ListAnswer *answer) {
    const size_t columns = (size_t)answer->columns;
    size_t *order = allocate(answer->count, sizeof *order);
    for (size_t i = 0; i < answer->count; i++)
        order[i] = i;
    sort_with(order, answer->count, sizeof *order, compare_entries, answer);
    answer->fields = reorder(answer->fields, columns * sizeof(double), order, answer->count);
    answer->bounds = reorder(answer->bounds, columns * sizeof(float), order, answer->count);
    answer->certainties = reorder(answer->certainties, 1, order, answer->count);
    free(order);
}

ListAnswer list_answer_compute(const Instance *instance, const void *args, int tensor) {
    const AssayOperator *op = instance->op;
    const AssayOperand *operand = &op->tensors[tensor];
    const AssayTensor *rows = &instance->plan.tensors[tensor];
    if (rows->shape.width != count_words(operand->columns) || assay_planes(rows->shape) > 1)
        die("%s: the list %s must be one plane, as wide as its columns", op->name, operand->name);
    Collector collector = {
        {collect, .wants_bounds = true},
        {tensor, operator_find_tensor(op, operand->counter), rows->shape.width, operand->keys},
        rows->type};
    op->list(args, tensor, &collector.list);
    if (!is_sorted(&collector.answer))
        sort_answer(&collector.answer);
    if (!is_sorted(&collector.answer))
        die("the reference of %s lists an entry of %s twice", op->name, operand->name);
    return collector.answer;
}

size_t list_answer_find(const ListAnswer *answer, const double *fields) {
    for (size_t low = 0, end = answer->count; low < end;) {
        const size_t middle = low + (end - low) / 2;
        const int order = compare_keys(fields, fields_of(answer, middle), answer->keys);
        if (order == 0)
            return middle;
        if (order < 0)
            end = middle;
        else
            low = middle + 1;
    }
    return answer->count;
}

void list_answer_write(const ListAnswer *answer, const AssayTensor *rows,
                       const AssayTensor *counter) {
    int count = 0;
    for (int certainty = ASSAY_SURELY_IN; certainty <= ASSAY_BARELY_IN; certainty++) {
        for (size_t entry = 0; entry < answer->count; entry++) {
            if (answer->certainties[entry] != certainty)
                continue;
            for (int i = 0; i < answer->columns && count < rows->shape.height; i++)
                assay_set(rows, (AssayPoint){i, count}, fields_of(answer, entry)[i]);
            count++;
        }
    }
    tensor_fill(counter, count);
}

typedef struct {
    AssayType type;
    int keys;
} RowOrder;

static int compare_rows(const void *a, const void *b, void *context) {
    const RowOrder *order = context;
    double keys[2][ASSAY_MAX_COLUMNS];
    for (int i = 0; i < order->keys; i++) {
        keys[0][i] = assay_load(order->type, a, i);
        keys[1][i] = assay_load(order->type, b, i);
    }
    return compare_keys(keys[0], keys[1], order->keys);
}

void list_sort(const AssayTensor *rows, int keys) {
    sort_with(rows->data, (size_t)rows->shape.height, assay_row_bytes(rows), compare_rows,
              &(RowOrder){rows->type, keys});
}

void wire_list_answer(Wire *wire, ListAnswer *answer) {
    wire_raw(wire, answer, offsetof(ListAnswer, fields));
    WIRE_ARRAY(wire, answer->fields, answer->count * (size_t)answer->columns);
    WIRE_ARRAY(wire, answer->bounds, answer->count * (size_t)answer->columns);
    WIRE_ARRAY(wire, answer->certainties, answer->count);
}

void list_answer_free(ListAnswer *answer) {
    free(answer->fields);
    free(answer->bounds);
    free(answer->certainties);
}
