// Results by name, in the order that they came. They lie in the spool, and memory holds only an
// index, so a run's size hardly matters. Several threads may read a store while none changes it.
#ifndef ASSAY_RESULTS_STORE_H
#define ASSAY_RESULTS_STORE_H

#include "results/result.h"

// NULL serves as an empty store, for all but store_put().
typedef struct ResultStore ResultStore;

ResultStore *store_create(void);
void store_free(ResultStore *store);

int store_count(const ResultStore *store);

// Keeps a copy. It takes the place of a result with the same name, or else comes last.
void store_put(ResultStore *store, const Result *result);

bool store_holds(const ResultStore *store, const char *name);

// Both return a copy, to be freed. An unknown name gives NULL.
Result *store_get(const ResultStore *store, int place);
Result *store_find(const ResultStore *store, const char *name);

// for (ResultWalk walk = {store}; walk_next(&walk);)
//     use(walk.result);
// The result is a copy that lasts until the next step, so a change needs a store_put().
typedef struct {
    const ResultStore *store;
    Result *result;
    int place;
} ResultWalk;

bool walk_next(ResultWalk *walk);

#endif
