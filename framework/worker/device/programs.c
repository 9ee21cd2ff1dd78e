#include "worker/device/programs.h"

#include "core/base.h"
#include "worker/crash.h"
#include "worker/device/device_limits.h"
#include "worker/device/named_args.h"
#include "worker/notices.h"
#include "worker/problem.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LOG_LINES = 12, MOST_LINE_LENGTH = 300 };

typedef struct {
    uint64_t key;
    Program program;
} CachedProgram;

// A hash of all that goes into the launch's program.
static uint64_t program_key(const Device *device, const Launch *launch) {
    // Embedded sources live as long as the worker, so their addresses identify them.
    const void *const identity[] = {device, launch->prelude ? launch->source : NULL};
    uint64_t key = hash_text(hash_bytes(0, identity, sizeof identity), launch->defines);
    key = hash_text(key, launch->prelude ? "" : launch->source);
    if (launch->binary_size > 0)
        key = hash_text(hash_bytes(key, launch->source, launch->binary_size), launch->entry);
    key = hash_text(key, launch->flags ? launch->flags : "");
    key = hash_text(key, launch->uses ? launch->uses : "");
    for (int i = 0; launch->dialect && i < launch->arg_count; i++) {
        const AssayArg *arg = &launch->args[i];
        const int form[] = {(int)arg->kind, arg->size};
        key = hash_text(hash_text(key, arg->uniform), named_arg_type(arg));
        key = hash_bytes(key, form, sizeof form);
    }
    return key;
}

// Keeps a few lines from the first error on, without the warnings.
static Program with_short_log(Program program) {
    char *rest = program.log ? strcasestr(program.log, "error") : NULL;
    if (!rest)
        return program;
    while (rest > program.log && rest[-1] != '\n')
        rest--;
    char *kept = NULL;
    int count = 0;
    bool is_warning = false;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        // A warning's lines go on until the next error.
        is_warning = strcasestr(line, "warning:") || (is_warning && !strcasestr(line, "error"));
        if (!is_warning && *line && ++count <= MOST_LOG_LINES)
            text_append(&kept, "\n", "%.*s", MOST_LINE_LENGTH, line);
    }
    if (count > MOST_LOG_LINES)
        text_append(&kept, "\n", "and %d more lines", count - MOST_LOG_LINES);
    free(program.log);
    return (Program){.log = kept ? kept : text_copy("the compiler gives only warnings")};
}

const Program *device_build(Device *device, const Launch *launch, ProgramBuilder *build) {
    static CachedProgram *cache;
    static int cache_count;
    const uint64_t key = program_key(device, launch);
    int index = 0;
    while (index < cache_count && cache[index].key != key)
        index++;
    if (index == cache_count) {
        const int64_t start = clock_ns();
        APPEND(cache, cache_count, ((CachedProgram){key, with_short_log(build(launch))}));
        device->build_ns += clock_ns() - start;
        crash_handlers_install();
        notice_alive();
    }
    return &cache[index].program;
}

void *device_program(Device *device, const Launch *launch, ProgramBuilder *build) {
    const Program *program = device_build(device, launch, build);
    if (!program->handle && !limits_explain_log(device, launch, program->log))
        problem_report(launch_fault(launch), "%s does not compile:\n%s", launch->file_name,
                       program->log);
    return program->handle;
}
