// Tells which CPU feature an illegal instruction may need.
#ifndef ASSAY_RUNNER_WORKERS_ILLEGAL_INSTRUCTIONS_H
#define ASSAY_RUNNER_WORKERS_ILLEGAL_INSTRUCTIONS_H

#include "results/machine.h"

// `bytes` are the instruction's first four, the first of them lowest. Returns a line for the user,
// to be freed; or NULL if the machine has all the features of such instructions.
char *explain_illegal_instruction(const Machine *machine, uint32_t bytes);

#endif
