#include "core/sort.h"

#include <stdlib.h>

typedef struct {
    Comparison *compare;
    void *context;
} Order;

static _Thread_local Order order;

static int compare_in_order(const void *a, const void *b) {
    return order.compare(a, b, order.context);
}

void sort_with(void *items, size_t count, size_t size, Comparison *compare, void *context) {
    const Order outer = order;
    order = (Order){compare, context};
    qsort(items, count, size, compare_in_order);
    order = outer;
}
