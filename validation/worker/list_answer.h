// The entries that a list must hold, and those that it may.
#ifndef ASSAY_VALIDATION_LIST_ANSWER_H
#define ASSAY_VALIDATION_LIST_ANSWER_H

#include "worker/instance.h"

// Entries are sorted by their keys, the last key first: for x and y, that is row by row.
typedef struct {
    int tensor, counter; // indices among the operator's tensors
    int columns, keys;   // 0 for an output that is not a list
    size_t count, sure;
    double *fields;       // `columns` for each entry
    float *bounds;        // the same; NULL if all are 0
    uint8_t *certainties; // AssayCertainty
} ListAnswer;

ListAnswer list_answer_compute(const Instance *instance, const void *args, int tensor);

// The entry with these keys, or `count` if there is none.
size_t list_answer_find(const ListAnswer *answer, const double *fields);

// Writes the list as a kernel would, the sure entries first.
void list_answer_write(const ListAnswer *answer, const AssayTensor *rows,
                       const AssayTensor *counter);

// Puts the rows of a dense tensor in the same order as an answer's.
void list_sort(const AssayTensor *rows, int keys);

void wire_list_answer(Wire *wire, ListAnswer *answer);
void list_answer_free(ListAnswer *answer);

#endif
