#include "worker/device/gles/build.h"

#include "worker/device/gles/context.h"
#include "worker/device/gles/declarations.h"
#include "worker/device/gles/loop_probe.h"
#include "worker/device/gles/paste.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Object *cut_loops; // the loop probe's counter, on a driver that needs one

static const char *find_version_line(const char *source) {
    for (const char *line = source; *line; line = strchrnul(line + 1, '\n')) {
        char word[WORD_SIZE];
        if (sscanf(line, " # %63[a-z]", word) == 1 && text_equal(word, "version"))
            return strchr(line, '#');
    }
    return NULL;
}

// Definitions must follow the #version line, and messages must keep the file's line numbers.
static char *whole_source(const Launch *launch, bool with_probe) {
    if (launch->prelude) {
        char *declarations = launch->dialect ? glsl_declarations(launch) : text_copy("");
        char *joined = text_format("#version 310 es\n%s%s\n%s%s#line 1\n%s\n", launch->defines,
                                   launch->prelude, declarations, launch->uses, launch->source);
        char *expanded = expand_pasting_macros(joined);
        free(declarations);
        free(joined);
        return expanded;
    }
    const char *head = with_probe ? LOOP_PROBE_HEAD : "";
    const char *tail = with_probe ? LOOP_PROBE_TAIL : "";
    const char *version = find_version_line(launch->source);
    if (!version)
        return text_format("#version 310 es\n%s%s#line 1\n%s%s", launch->defines, head,
                           launch->source, tail);
    const char *body = strchrnul(version, '\n');
    int line = 1;
    for (const char *at = launch->source; at < body; at++)
        line += *at == '\n';
    return text_format("%.*s\n%s%s#line %d\n%s%s", (int)(body - launch->source), launch->source,
                       launch->defines, head, line, body, tail);
}

static Program compile(const Launch *launch, bool with_probe) {
    char *text = whole_source(launch, with_probe);
    const GLuint program = gl.CreateShaderProgramv(GL_COMPUTE_SHADER, 1, (const char **)&text);
    free(text);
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

// The messages about a faulty source must be about that source alone.
Program gles_build(const Launch *launch) {
    const Program probed = cut_loops && !launch->prelude ? compile(launch, true) : (Program){0};
    free(probed.log);
    return probed.handle ? probed : compile(launch, false);
}

void gles_probe_loops(void) {
    cut_loops = gles_create_buffer(sizeof(GLuint));
    gles_write_buffer(cut_loops, 0, &(GLuint){0}, sizeof(GLuint));
    gl.BindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, cut_loops->name);
}

bool gles_loops_were_cut(void) {
    GLuint count = 0;
    if (cut_loops)
        gles_read_buffer(cut_loops, 0, &count, sizeof count);
    if (count > 0)
        gles_write_buffer(cut_loops, 0, &(GLuint){0}, sizeof count);
    return count > 0;
}
