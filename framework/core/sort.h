#ifndef ASSAY_CORE_SORT_H
#define ASSAY_CORE_SORT_H

#include <stddef.h>

typedef int Comparison(const void *a, const void *b, void *context);

// As qsort_r(), which Android has only from version 16.
void sort_with(void *items, size_t count, size_t size, Comparison *compare, void *context);

#endif
