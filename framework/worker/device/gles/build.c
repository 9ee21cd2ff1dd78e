#include "worker/device/gles/build.h"

#include "worker/device/gles/context.h"
#include "worker/device/glsl/text.h"

static Program compile(const Launch *launch, const char *text) {
    (void)launch;
    const GLuint program = gl.CreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
    GLint linked = 0;
    gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return (Program){.handle = duplicate(&(Object){program}, sizeof(Object))};
    GLint size = 0;
    gl.GetProgramiv(program, GL_INFO_LOG_LENGTH, &size);
    char *log = allocate((size_t)size + 1, 1);
    gl.GetProgramInfoLog(program, size, NULL, log);
    gl.DeleteProgram(program);
    return (Program){.log = log};
}

Program gles_build(const Launch *launch) {
    return glsl_build(gles_device, launch, compile);
}
