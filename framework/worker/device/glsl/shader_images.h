// Gives a shader's sampler or image the image that a manifest names for it.
#ifndef ASSAY_WORKER_DEVICE_GLSL_SHADER_IMAGES_H
#define ASSAY_WORKER_DEVICE_GLSL_SHADER_IMAGES_H

#include "worker/device/images.h"

// What the shader declares.
typedef struct {
    const char *name;
    ImageKind kind;
    AssayNumberKind read_as;
    Formats formats; // those that its layout may name; or none
    bool is_written;
    Formats of_all_images; // for a sampler, the formats of the shader's images
} ShaderImage;

// Whether the argument at `place`, which may be -1, is an image of that kind. If not, a problem is
// reported.
bool shader_image_is_given(const Launch *launch, int place, const ShaderImage *declared);

// Returns NULL, with a problem reported, if there can be no such image.
const Image *shader_image_take(const Launch *launch, int place, const ShaderImage *declared);

#endif
