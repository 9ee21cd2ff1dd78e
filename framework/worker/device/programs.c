#include "worker/device/programs.h"

#include "core/base.h"
#include "worker/crash.h"
#include "worker/device/named_args.h"
#include "worker/notices.h"
#include "worker/problem.h"

typedef struct {
    uint64_t key;
    Program program;
} CachedProgram;

// A hash of all that goes into the launch's program.
static uint64_t program_key(const Device *device, const Launch *launch) {
    // Sources live as long as the worker, so their addresses identify them.
    const void *const identity[] = {device, launch->source};
    uint64_t key = hash_text(hash_bytes(0, identity, sizeof identity), launch->defines);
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

void *device_program(Device *device, const Launch *launch, ProgramBuilder *build) {
    static CachedProgram *cache;
    static int cache_count;
    const uint64_t key = program_key(device, launch);
    int index = 0;
    while (index < cache_count && cache[index].key != key)
        index++;
    if (index == cache_count) {
        const int64_t start = clock_ns();
        APPEND(cache, cache_count, ((CachedProgram){key, build(launch)}));
        device->build_ns += clock_ns() - start;
        crash_handlers_install();
        notice_alive();
    }
    const Program *program = &cache[index].program;
    if (!program->handle)
        problem_report(launch_fault(launch), "%s does not compile:\n%s", launch->file_name,
                       program->log);
    return program->handle;
}
