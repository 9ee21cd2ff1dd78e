// Puts a few small cases of each outside kernel through a tool that sees what a driver may hide:
// Oclgrind for OpenCL's races and stray accesses, and Khronos's layer for Vulkan's stray accesses.
#ifndef ASSAY_VALIDATION_SIMULATION_H
#define ASSAY_VALIDATION_SIMULATION_H

#include "validation/runner/checker.h"

// For a row that has passed. If the tool objects, this fails the verdict, and returns the rerun
// command, to be freed. If the tool cannot run the kernel, the verdict only gets a note.
char *simulate(Link *links, const Case *test, const Row *row, Verdict *verdict);

#endif
