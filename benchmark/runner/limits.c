#include "benchmark/runner/limits.h"

#include "benchmark/requests.h"
#include "benchmark/runner/turns.h"
#include "core/backend.h"
#include "core/base.h"
#include "results/record_reader.h"
#include "results/record_writer.h"
#include "runner/files/output_file.h"
#include "validation/runner/checker.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// A limit is itself a measurement, so a row must pass it by this much to be flagged.
static const double ABOVE = 1.1;

static LimitsList known; // changed only by a job that is alone

// `device` is NULL for the CPU.
static char *cache_file(int host, const char *backend, const DeviceFacts *device) {
    const Machine *facts = hosts.all[host].facts;
    uint64_t key = hash_text((uint64_t)(device ? 0 : settings.threads), backend);
    const char *const texts[] = {facts->cpu,
                                 facts->features,
                                 facts->cores,
                                 facts->host,
                                 facts->cpus,
                                 device ? device->name : NULL,
                                 device ? device->driver : NULL};
    for (int i = 0; i < ASSAY_COUNT(texts); i++)
        key = hash_text(key, or_empty(texts[i]));
    char *name = text_format("roofline-%016" PRIx64 ".json", key);
    char *path = cache_path(name);
    free(name);
    return path;
}

// Returns NULL if the device would not be measured.
static Limits *measure(Link *link, const Case *test, const char *backend) {
    Wire *request = link_begin(link, REQUEST_ROOFLINE);
    wire_put_text(request, backend);
    wire_put_int(request, settings.threads);
    Verdict verdict = {link_ask(link, 60 + case_timeout(test))};
    Roofline roofline = {0};
    if (verdict.status == STATUS_PASSED) {
        wire_verdict(&link->reply, &verdict);
        WIRE(&link->reply, roofline);
    }
    const bool measured = verdict.status == STATUS_PASSED && roofline.count > 0;
    if (!measured)
        warn_user("%s has no roofline: %s", backend, verdict.errors ? verdict.errors : link->fault);
    verdict_free(&verdict);
    if (!measured)
        return NULL;
    Limits limits = {roofline.gflops};
    for (int i = 0; i < assay_min(roofline.count, MAX_WORKING_SETS); i++)
        LIST_ADD(limits.bandwidth,
                 ((Bandwidth){(int64_t)FIRST_WORKING_SET << i, roofline.gbps[i]}));
    return duplicate(&limits, sizeof limits);
}

// Returns NULL if the file is missing or damaged.
static Limits *load(const char *path) {
    json_t *saved = json_load_file(path, 0, NULL);
    Limits *limits = allocate(1, sizeof *limits);
    char *fault = record_from_json(&LIMITS_SCHEMA, limits, path, saved);
    const bool is_sound = !fault && limits->gflops > 0 && limits->bandwidth.count > 0;
    json_decref(saved);
    free(fault);
    if (is_sound)
        return limits;
    record_free(&LIMITS_SCHEMA, limits);
    return NULL;
}

static Limits *load_or_measure(Link *link, const Case *test, const char *backend,
                               const char *path) {
    Limits *limits = load(path);
    if (!limits && (limits = measure(link, test, backend))) {
        OutputFile output = output_open(path);
        record_print(output.file, &LIMITS_SCHEMA, limits);
        output_commit(&output);
    }
    return limits;
}

static void learn(Link *link, const Case *test, const Entry *kernel, bool on_device,
                  const char *name) {
    const char *backend = on_device ? kernel->row.backend : PORTABLE_BACKEND;
    char *path = cache_file(kernel->host, backend, on_device ? catalogue_device(kernel) : NULL);
    turn_go_alone();
    if (!limits_find(known, name))
        LIST_ADD(known,
                 ((DeviceLimits){text_copy(name), load_or_measure(link, test, backend, path)}));
    turn_rejoin();
    free(path);
}

// The best bandwidth of the largest measured set that `bytes` would fill, and of any larger one.
static double bandwidth_for(const Limits *limits, double bytes) {
    double best = 0;
    for (int i = limits->bandwidth.count - 1; i >= 0; i--) {
        best = fmax(best, limits->bandwidth.items[i].gbps);
        if ((double)limits->bandwidth.items[i].bytes <= bytes)
            break;
    }
    return best;
}

// A dot-product instruction takes four pairs of quantised bytes where F32 takes one pair.
static int products_per_job(const Case *test) {
    return assay_types[test->plan.tensors[0].type].is_quantised ? 4 : 1;
}

static void record_share(Result *result, const Case *test, const DeviceLimits *device, bool cold) {
    const double arithmetic = test->plan.flops / device->limits->gflops / products_per_job(test);
    const double memory =
        test->plan.bytes / bandwidth_for(device->limits, cold ? INFINITY : test->plan.bytes);
    const double share = fmax(arithmetic, memory) / result->time_ns->median;
    if (!isfinite(share))
        return;
    const RooflineShare roofline = {share, text_copy(arithmetic > memory ? "arithmetic" : "memory"),
                                    text_copy(device->device)};
    result->roofline = duplicate(&roofline, sizeof roofline);
    if (share > ABOVE)
        texts_add(&result->flags,
                  "above the roofline: it does less work than the operator counts, or the "
                  "limit was measured on a busy machine");
}

void limits_apply(Link *links, const Case *test, const Row *row, bool cold) {
    const Entry *kernel = row->kernel;
    const bool on_device = backend_is_device(backend_named(kernel->row.backend));
    const char *backend = on_device ? kernel->row.backend : PORTABLE_BACKEND;
    if (backend_named(kernel->row.backend)->kind == BACKEND_FOREIGN)
        return; // a peer's own device
    char *name = kernel->host ? text_format("%s of worker %d", backend, kernel->host + 1)
                              : text_copy(backend);
    if (!limits_find(known, name))
        learn(&links[kernel->host], test, kernel, on_device, name);
    const DeviceLimits *device = limits_find(known, name);
    if (device->limits)
        record_share(row->result, test, device, cold);
    free(name);
}

LimitsList limits_take(void) {
    const LimitsList taken = {known.items, known.count, .is_set = true};
    known = (LimitsList){0};
    return taken;
}
