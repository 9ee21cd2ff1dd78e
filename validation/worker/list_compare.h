// Compares a list with its answer, as a set.
#ifndef ASSAY_VALIDATION_LIST_COMPARE_H
#define ASSAY_VALIDATION_LIST_COMPARE_H

#include "validation/worker/comparison.h"

typedef enum { ENTRY_MISSING, ENTRY_EXTRA, ENTRY_REPEATED, ENTRY_OFF, ENTRY_FAULTS } EntryFault;

typedef struct {
    Comparison comparison;
    double count;       // as the kernel gave it
    size_t least, most; // that it could rightly be
    struct {
        size_t count;
        double first[ASSAY_MAX_COLUMNS];
    } entries[ENTRY_FAULTS];
    WrongElement first_off; // `at.x` is the column
} ListFaults;

// `outputs` holds the list and its counter at their indices.
ListFaults list_compare(const ListAnswer *answer, const AssayTensor *outputs, Tolerance tolerance);

// Both are to be freed.
char *list_fault_cause(const ListFaults *faults, const AssayOperand *list);
char *list_fault_summary(const ListFaults *faults, const AssayOperand *list);

// The rows that hold entries, whatever the counter says.
int list_rows_held(const AssayTensor *rows, const AssayTensor *counter);

// A hash that does not depend on the order of the entries.
uint64_t list_hash(const AssayTensor *rows, const AssayTensor *counter);

#endif
