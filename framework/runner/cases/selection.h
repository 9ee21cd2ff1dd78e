// Turns parameter values into cases: numbers their rows, and keeps those that the filters pass.
#ifndef ASSAY_RUNNER_CASES_SELECTION_H
#define ASSAY_RUNNER_CASES_SELECTION_H

#include "runner/cases/case.h"
#include "runner/cases/suites.h"

#include <regex.h>

typedef struct Selection Selection;

// Gets a case that lasts only for the call. Returns false to end the walk.
typedef bool CaseVisitor(void *context, const Case *test);

// Offers every case of the run, in the same order each time.
typedef void CaseSource(Selection *selection);

// Returns how many rows there were before filtering.
long selection_walk(CaseSource *source, CaseVisitor *visit, void *context);

// Under --shard: a hash of the last walk's rows before they were shared out.
uint64_t selection_digest(void);

// Whether the suite matters to this walk.
bool selection_wants(const Selection *selection, const Suite *suite);

// False only if the filter passes no case of the kernel, which spares building its cases.
bool selection_may_want(const Selection *selection, const Entry *kernel);

// Offers each of the suite's cases. One that the operator refuses ends the program.
void selection_offer_suite(Selection *selection, const Suite *suite);

// Offers a generated case, which is dropped if the operator refuses it. `kernels` says which of the
// operator's it is for; NULL is all.
void selection_offer(Selection *selection, const Suite *suite, const Value *values,
                     const bool *kernels);

// POSIX extended syntax, with \d as well. A bad one ends the program.
void compile_regex(regex_t *regex, const char *flag, const char *pattern);

#endif
