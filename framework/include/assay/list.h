// Outputs that are lists, such as corners or windows, and are compared as sets.
//
// A list is a tensor with a row for each entry, in any order, and a scalar that counts them. The
// count may exceed the tensor's height: then the rows hold any of the entries, each at most once.
// Rows past the count have no defined value.
#ifndef ASSAY_LIST_H
#define ASSAY_LIST_H

#include <stdbool.h>

enum { ASSAY_MAX_COLUMNS = 8 };

// An entry is in doubt if its score lies within the error bound of a threshold or of a rival. A
// kernel may then list it or not.
typedef enum { ASSAY_SURELY_IN, ASSAY_BARELY_IN, ASSAY_BARELY_OUT } AssayCertainty;

typedef struct {
    double fields[ASSAY_MAX_COLUMNS];
    double bounds[ASSAY_MAX_COLUMNS]; // as an operator's `bound`; 0 for the keys
    AssayCertainty certainty;
} AssayEntry;

// Where a reference puts its entries.
typedef struct AssayList {
    void (*add)(struct AssayList *list, const AssayEntry *entry);
    bool wants_bounds; // if not, the reference is being timed, and may leave out bounds and doubts
} AssayList;

#endif
