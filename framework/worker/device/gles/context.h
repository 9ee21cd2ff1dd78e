// The open GLES context and its buffers, as the files of its runtime share them.
#ifndef ASSAY_WORKER_DEVICE_GLES_CONTEXT_H
#define ASSAY_WORKER_DEVICE_GLES_CONTEXT_H

#include "worker/device/device.h"
#include "worker/device/gles/gles_functions.h"

// The handle of a buffer, a texture or a program.
typedef struct {
    GLuint name;
} Object;

extern EglFunctions egl;
extern GlFunctions gl;
extern Device *gles_device;

// The launch whose program, buffers, textures and uniforms are set. Whatever sets others clears it.
extern const void *gles_current;

void gles_check_errors(const char *action);
GLint gles_get_integer(GLenum key);

// One property of a uniform, a block or a block's member.
GLint gles_property(GLuint program, GLenum interface, GLuint index, GLenum property);

// As in DeviceCalls.
void *gles_create_buffer(size_t size);
void gles_free_buffer(void *buffer);
void gles_write_buffer(void *buffer, size_t offset, const void *bytes, size_t size);
void gles_read_buffer(void *buffer, size_t offset, void *bytes, size_t size);
void gles_copy_buffer(void *dst, void *src, size_t size, bool stamped);

// A buffer at one of a shader's bindings.
typedef struct {
    GLenum target;
    GLuint binding, name;
    GLsizeiptr size; // 0 for the whole buffer
    Object *own;     // the buffer, if it was made for this binding
} Block;

void gles_set_block(const Block *block);

#endif
