// Gives a shader's samplers and images their textures.
#ifndef ASSAY_WORKER_DEVICE_GLES_UNITS_H
#define ASSAY_WORKER_DEVICE_GLES_UNITS_H

#include "worker/device/gles/variables.h"

// A texture on a texture unit, or on an image unit if it has no sampler.
typedef struct {
    GLint location;
    GLuint index, texture, sampler;
    GLenum target, format;
} Unit;

// `index` is a texture unit that is free. Returns false, with a problem reported, if the uniform
// cannot have its argument.
bool unit_bind(Unit *unit, GLuint program, const Variable *uniform, const Launch *launch,
               GLuint index);

void unit_set(const Unit *unit);
void unit_free(const Unit *unit);

#endif
