#include "worker/device/programs.h"

#include "core/base.h"
#include "worker/crash.h"
#include "worker/notices.h"
#include "worker/problem.h"

typedef struct {
    uint64_t key;
    Program program;
} CachedProgram;

void *device_program(Device *device, const Launch *launch, ProgramBuilder *build) {
    static CachedProgram *cache;
    static int cache_count;
    // Sources live as long as the worker, so their addresses identify them.
    const void *const identity[] = {device, launch->source};
    uint64_t key = hash_text(hash_bytes(0, identity, sizeof identity), launch->defines);
    key = hash_text(key, launch->flags ? launch->flags : "");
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
