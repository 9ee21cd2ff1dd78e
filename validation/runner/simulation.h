// Puts a few small cases of each outside OpenCL kernel through Oclgrind, which sees the races and
// the stray accesses that a driver may hide.
#ifndef ASSAY_VALIDATION_SIMULATION_H
#define ASSAY_VALIDATION_SIMULATION_H

#include "validation/runner/checker.h"

// For a row that has passed. If Oclgrind objects, this fails the verdict, and returns the rerun
// command, to be freed. If Oclgrind cannot run the kernel, the verdict only gets a note.
char *simulate(Link *links, const Case *test, const Row *row, Verdict *verdict);

#endif
