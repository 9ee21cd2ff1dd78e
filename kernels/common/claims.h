// Lets a thread that has done its share of a parallel loop take items from the end of another's.
// Cores are seldom equally fast, since some share their units or their caches with other work.
//
// Every thread must claim until nothing is left.
#ifndef ASSAY_KERNELS_COMMON_CLAIMS_H
#define ASSAY_KERNELS_COMMON_CLAIMS_H

#include <assay/kernel.h>

typedef struct {
    AssayRange unshared; // the items that no other thread can take
    int threads;
} Claims;

// `range` is what a task of assay_parallel() was given, and `threads` is the call's.
Claims claims_begin(AssayRange range, int threads);

// The thread's own items in order, then those of others, and then -1.
int claim_item(Claims *claims);

#endif
