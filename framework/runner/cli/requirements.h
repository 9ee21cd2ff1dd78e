// What --require demands: backends, and features of the CPU.
#ifndef ASSAY_RUNNER_CLI_REQUIREMENTS_H
#define ASSAY_RUNNER_CLI_REQUIREMENTS_H

// A line for each that is absent, to be freed; or NULL.
char *requirements_find_missing(void);

#endif
