// The functions of EGL and GLES that the runtime calls: gl.Finish is glFinish.
#ifndef ASSAY_WORKER_DEVICE_GLES_GLES_FUNCTIONS_H
#define ASSAY_WORKER_DEVICE_GLES_GLES_FUNCTIONS_H

#include "worker/device/library.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>

#include <GLES2/gl2ext.h> // after gl31.h, whose types it uses

#define EGL_FUNCTIONS(EACH)         \
    EACH(egl, BindAPI)              \
    EACH(egl, ChooseConfig)         \
    EACH(egl, CreateContext)        \
    EACH(egl, CreatePbufferSurface) \
    EACH(egl, DestroyContext)       \
    EACH(egl, DestroySurface)       \
    EACH(egl, GetDisplay)           \
    EACH(egl, GetProcAddress)       \
    EACH(egl, Initialize)           \
    EACH(egl, MakeCurrent)          \
    EACH(egl, Terminate)

#define GL_FUNCTIONS(EACH)           \
    EACH(gl, ActiveTexture)          \
    EACH(gl, BeginQuery)             \
    EACH(gl, BindBuffer)             \
    EACH(gl, BindBufferBase)         \
    EACH(gl, BindBufferRange)        \
    EACH(gl, BindImageTexture)       \
    EACH(gl, BindSampler)            \
    EACH(gl, BindTexture)            \
    EACH(gl, BufferData)             \
    EACH(gl, BufferSubData)          \
    EACH(gl, CopyBufferSubData)      \
    EACH(gl, CreateShaderProgramv)   \
    EACH(gl, DeleteBuffers)          \
    EACH(gl, DeleteProgram)          \
    EACH(gl, DeleteSamplers)         \
    EACH(gl, DeleteTextures)         \
    EACH(gl, DispatchCompute)        \
    EACH(gl, EndQuery)               \
    EACH(gl, Finish)                 \
    EACH(gl, GenBuffers)             \
    EACH(gl, GenQueries)             \
    EACH(gl, GenSamplers)            \
    EACH(gl, GenTextures)            \
    EACH(gl, GetError)               \
    EACH(gl, GetInteger64v)          \
    EACH(gl, GetIntegeri_v)          \
    EACH(gl, GetIntegerv)            \
    EACH(gl, GetProgramInfoLog)      \
    EACH(gl, GetProgramInterfaceiv)  \
    EACH(gl, GetProgramResourceName) \
    EACH(gl, GetProgramResourceiv)   \
    EACH(gl, GetProgramiv)           \
    EACH(gl, GetString)              \
    EACH(gl, GetUniformiv)           \
    EACH(gl, MapBufferRange)         \
    EACH(gl, MemoryBarrier)          \
    EACH(gl, PixelStorei)            \
    EACH(gl, SamplerParameteri)      \
    EACH(gl, TexParameteri)          \
    EACH(gl, TexStorage2D)           \
    EACH(gl, TexStorage3D)           \
    EACH(gl, TexSubImage2D)          \
    EACH(gl, TexSubImage3D)          \
    EACH(gl, Uniform1fv)             \
    EACH(gl, Uniform1iv)             \
    EACH(gl, Uniform1uiv)            \
    EACH(gl, Uniform2fv)             \
    EACH(gl, Uniform2iv)             \
    EACH(gl, Uniform2uiv)            \
    EACH(gl, Uniform3fv)             \
    EACH(gl, Uniform3iv)             \
    EACH(gl, Uniform3uiv)            \
    EACH(gl, Uniform4fv)             \
    EACH(gl, Uniform4iv)             \
    EACH(gl, Uniform4uiv)            \
    EACH(gl, UniformBlockBinding)    \
    EACH(gl, UniformMatrix2fv)       \
    EACH(gl, UniformMatrix2x3fv)     \
    EACH(gl, UniformMatrix2x4fv)     \
    EACH(gl, UniformMatrix3fv)       \
    EACH(gl, UniformMatrix3x2fv)     \
    EACH(gl, UniformMatrix3x4fv)     \
    EACH(gl, UniformMatrix4fv)       \
    EACH(gl, UniformMatrix4x2fv)     \
    EACH(gl, UniformMatrix4x3fv)     \
    EACH(gl, UnmapBuffer)            \
    EACH(gl, UseProgram)

typedef struct {
    EGL_FUNCTIONS(LIBRARY_POINTER)
} EglFunctions;

typedef struct {
    GL_FUNCTIONS(LIBRARY_POINTER)
} GlFunctions;

#endif
