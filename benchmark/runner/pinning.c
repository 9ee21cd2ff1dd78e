#include "benchmark/runner/pinning.h"

#include "benchmark/requests.h"
#include "core/base.h"
#include "runner/cli/settings.h"
#include "runner/workers/hosts.h"

#include <sched.h>
#include <stdlib.h>

void pin_workers(const char *cpus) {
    Span *spans = NULL;
    const int span_count = cpus ? options_parse_spans("cpus", cpus, &spans) : 0;
    for (int host = 0; host < hosts.count; host++) {
        if (hosts.all[host].emulated)
            continue;
        Wire *request = link_begin(&hosts.links[host], REQUEST_PIN);
        wire_put_int(request, settings.threads);
        for (const Span *span = spans; spans && span < spans + span_count; span++) {
            if (span->last >= CPU_SETSIZE)
                die("--cpus=%s: cores are numbered below %d", cpus, CPU_SETSIZE);
            for (long core = span->first; core <= span->last; core++)
                wire_put_int(request, (int)core);
        }
        wire_put_int(request, -1);
        host_add_setup(host, "--cpus");
        text_set(&hosts.all[host].facts->cpus, cpus ? cpus : "fastest");
    }
    free(spans);
}
