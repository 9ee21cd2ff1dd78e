// Builds each program once for a device.
#ifndef ASSAY_WORKER_DEVICE_PROGRAMS_H
#define ASSAY_WORKER_DEVICE_PROGRAMS_H

#include "worker/device/device.h"

// Programs already built, by a hash of all that went into them. Building takes a driver so long
// that failures are remembered too.
typedef struct {
    void *handle;
    char *log; // the compiler's first errors, when there is no handle
} Program;

typedef Program ProgramBuilder(const Launch *launch);

// The program is valid until the next is asked for.
const Program *device_build(Device *device, const Launch *launch, ProgramBuilder *build);

// Its handle; or NULL, with a problem reported.
void *device_program(Device *device, const Launch *launch, ProgramBuilder *build);

#endif
