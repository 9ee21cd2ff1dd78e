// The whole text of a launch's shader, as a compiler gets it.
#ifndef ASSAY_WORKER_DEVICE_GLSL_TEXT_H
#define ASSAY_WORKER_DEVICE_GLSL_TEXT_H

#include "worker/device/programs.h"

typedef Program GlslCompiler(const Launch *launch, const char *text);

// A user's shader gets the probe of loop_probe.h, on a device that needs it.
Program glsl_build(const Device *device, const Launch *launch, GlslCompiler *compile);

#endif
