// Keeps each case's results on disk as they come, so that --resume can go on after a kill.
//
// A run that writes a results file has a journal beside that, until the file is complete.
#ifndef ASSAY_RESULTS_JOURNAL_H
#define ASSAY_RESULTS_JOURNAL_H

#include "runner/cases/case.h"

// With --resume, reads what an earlier run of the same command did, and takes its seed.
void journal_open(void);

// Gives the rows the results that they had in that run, if all had one on the same basis. Any
// thread may call it.
bool journal_recall(Case *test);

// Adds the results of one case. The run must have a journal.
void journal_add(const Result *const *results, int count);

// Returns NULL if the run has none.
const char *journal_path(void);

void journal_remove(void);

#endif
