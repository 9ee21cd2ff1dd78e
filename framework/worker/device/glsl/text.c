#include "worker/device/glsl/text.h"

#include "worker/device/glsl/declarations.h"
#include "worker/device/glsl/loop_probe.h"
#include "worker/device/glsl/paste.h"

#include <stdlib.h>
#include <string.h>

#define ES_VERSION "#version 310 es"

static const char *after_comment(const char *at) {
    if (strncmp(at, "//", 2) == 0)
        return strchrnul(at, '\n');
    const char *end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
    return end ? end + 2 : at + 1;
}

typedef struct {
    const char *start, *end;
} Line;

// It is empty, and at the start of the source, if there is no such line.
static Line find_version_line(const char *source) {
    for (const char *at = source; *at; at = after_comment(at)) {
        if (*at != '#' ||
            strncmp(at + 1 + strspn(at + 1, " \t"), "version", strlen("version")) != 0)
            continue;
        Line line = {at, at};
        while (*line.end && *line.end != '\n')
            line.end = after_comment(line.end);
        return line;
    }
    return (Line){source, source};
}

// One of the sources may name another version, and that line moves to the top.
static char *text_of_plan(const Device *device, const Launch *launch) {
    char *declarations = launch->dialect ? glsl_declarations(device, launch) : text_copy("");
    char *body = text_format("%s%s\n%s%s#line 1\n%s\n", launch->defines, launch->prelude,
                             declarations, launch->uses, launch->source);
    const Line version = find_version_line(body);
    char *joined = text_format("%s%.*s\n%.*s%s", version.end == body ? ES_VERSION : "",
                               (int)(version.end - version.start), version.start,
                               (int)(version.start - body), body, version.end);
    char *expanded = expand_pasting_macros(joined);
    free(declarations);
    free(body);
    free(joined);
    return expanded;
}

// Definitions must follow the #version line, and messages must keep the file's line numbers.
static char *text_of_user(const Device *device, const Launch *launch, bool with_probe) {
    const bool is_vulkan = device->info.is_vulkan;
    const char *body = find_version_line(launch->source).end;
    int line = 1;
    for (const char *at = launch->source; at < body; at++)
        line += *at == '\n';
    char *text = body > launch->source
                     ? text_format("%.*s", (int)(body - launch->source), launch->source)
                     : text_copy(is_vulkan ? "#version 450" : ES_VERSION);
    // This also lets #line name a file.
    if (is_vulkan)
        text_append(&text, "\n", "#extension GL_GOOGLE_include_directive : enable");
    text_append(&text, "\n", "%s%s#line %d", launch->defines, with_probe ? LOOP_PROBE_HEAD : "",
                line);
    if (is_vulkan && !strpbrk(launch->file_name, "\"\\\n"))
        text_append(&text, " ", "\"%s\"", launch->file_name);
    char *tail = with_probe ? loop_probe_tail(device) : NULL;
    text_append(&text, "\n", "%s\n%s", body, tail ? tail : "");
    free(tail);
    return text;
}

static Program compile_and_free(const Launch *launch, char *text, GlslCompiler *compile) {
    const Program program = compile(launch, text);
    free(text);
    return program;
}

Program glsl_build(const Device *device, const Launch *launch, GlslCompiler *compile) {
    if (launch->prelude)
        return compile_and_free(launch, text_of_plan(device, launch), compile);
    if (device->cut_loops) {
        const Program probed =
            compile_and_free(launch, text_of_user(device, launch, true), compile);
        if (probed.handle)
            return probed;
        // The messages about a faulty source must be about that source alone.
        free(probed.log);
    }
    return compile_and_free(launch, text_of_user(device, launch, false), compile);
}
