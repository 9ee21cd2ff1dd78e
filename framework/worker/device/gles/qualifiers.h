// Reads the qualifiers of a shader's images from its source, since GLES does not report them.
#ifndef ASSAY_WORKER_DEVICE_GLES_QUALIFIERS_H
#define ASSAY_WORKER_DEVICE_GLES_QUALIFIERS_H

#include "worker/device/device.h"

typedef struct {
    Formats formats; // several, if that depends on an #if
    bool is_read_only, is_write_only;
} Qualifiers;

// With no name, those of all the shader's uniforms together.
Qualifiers gles_qualifiers(const Launch *launch, const char *name);

#endif
