// The first step of every program that runs kernels.
#ifndef ASSAY_RUNNER_CLI_STARTUP_H
#define ASSAY_RUNNER_CLI_STARTUP_H

#include "runner/workers/catalogue.h"

// Starts the workers, loads plug-ins and manifests, and fills the catalogue with what they hold.
void catalogue_open(void);

// The same, but a kernel that does not compile ends the program only if no other does.
void catalogue_open_for_run(void);

#endif
