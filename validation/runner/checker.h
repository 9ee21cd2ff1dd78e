// Asks a worker to check a kernel, and records what it says.
#ifndef ASSAY_VALIDATION_CHECKER_H
#define ASSAY_VALIDATION_CHECKER_H

#include "runner/case.h"
#include "validation/requests.h"

// Makes sure that the host's worker holds the case. Returns as link_ask() does.
Status checker_select(Link *links, int host, const Case *test);

// The same, but the worker is left to compute the answers for itself.
Status checker_select_alone(Link *link, const Case *test);

// Begins a request about one kernel of the selected case.
Wire *checker_begin(Link *link, int type, const Entry *kernel);

// Sends the link's request, whose reply starts with a verdict. A crash or a time-out gives one too.
Verdict checker_ask(Link *link, const Case *test);

Verdict checker_check(Link *links, const Case *test, const Entry *kernel);

// Gives the row the verdict's status, errors and notes, and frees the verdict.
void checker_record(const Case *test, const Row *row, Verdict *verdict);

// Checks the row's kernel, shrinks a failure, and gives the row its status, which it returns.
Status checker_validate(Link *links, const Case *test, const Row *row);

// The same for failures that differ only in their numbers.
uint64_t cause_signature(const Verdict *verdict);

#endif
