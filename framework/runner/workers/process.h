// Runs other programs, such as the compiler.
#ifndef ASSAY_RUNNER_WORKERS_PROCESS_H
#define ASSAY_RUNNER_WORKERS_PROCESS_H

#include <stdbool.h>

// Appends one word to a shell command, quoted.
void command_add(char **command, const char *word);

// Returns whether it succeeded. `output` gets what it printed on both streams, and is to be freed.
bool command_run(const char *command, char **output);

#endif
