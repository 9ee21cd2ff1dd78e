// GLES's textures, which serve as its images too.
#ifndef ASSAY_WORKER_DEVICE_GLES_TEXTURES_H
#define ASSAY_WORKER_DEVICE_GLES_TEXTURES_H

#include "worker/device/gles/context.h"

GLenum texture_target(ImageKind kind);
GLenum texture_format(ImageFormat format);

// As in DeviceCalls.
void *gles_create_image(const ImageForm *form, void *buffer);
void gles_free_image(void *image);
void gles_copy_image(void *image, const ImageForm *form, void *buffer, size_t offset, bool back,
                     bool stamped);

#endif
