// Compiles a launch's shader.
#ifndef ASSAY_WORKER_DEVICE_GLES_BUILD_H
#define ASSAY_WORKER_DEVICE_GLES_BUILD_H

#include "worker/device/programs.h"

// The handle is an Object.
Program gles_build(const Launch *launch);

// After this, a user's shader is built with the probe of loop_probe.h.
void gles_probe_loops(void);
bool gles_loops_were_cut(void);

#endif
