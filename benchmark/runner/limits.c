#include "benchmark/runner/limits.h"

#include "benchmark/requests.h"
#include "benchmark/runner/turns.h"
#include "core/backend.h"
#include "core/base.h"
#include "results/formats.h"
#include "runner/files/json.h"
#include "runner/files/output_file.h"
#include "validation/runner/checker.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// A limit is itself a measurement, so a row must pass it by this much to be flagged.
static const double ABOVE = 1.1;

static json_t *known; // changed only by a job that is alone

static char *cache_file(int host, const char *backend, const json_t *device) {
    const json_t *facts = hosts.all[host].facts;
    uint64_t key = hash_text((uint64_t)(json_object_size(device) ? 0 : settings.threads), backend);
    const char *const texts[] = {json_text_at(facts, "cpu"),    json_text_at(facts, "features"),
                                 json_text_at(facts, "cores"),  json_text_at(facts, "host"),
                                 json_text_at(facts, "cpus"),   json_text_at(device, "name"),
                                 json_text_at(device, "driver")};
    for (int i = 0; i < ASSAY_COUNT(texts); i++)
        key = hash_text(key, texts[i]);
    char *name = text_format("roofline-%016" PRIx64 ".json", key);
    char *path = cache_path(name);
    free(name);
    return path;
}

// Returns JSON's null if the device would not be measured.
static json_t *measure(Link *link, const Case *test, const char *backend) {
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
        return json_null();
    json_t *bandwidths = json_array();
    for (int i = 0; i < assay_min(roofline.count, MAX_WORKING_SETS); i++)
        json_array_append_new(bandwidths,
                              json_pack("{s:I, s:f}", "bytes", (json_int_t)FIRST_WORKING_SET << i,
                                        "gbps", roofline.gbps[i]));
    return json_pack("{s:f, s:o}", "gflops", roofline.gflops, "bandwidth", bandwidths);
}

static json_t *load_or_measure(Link *link, const Case *test, const char *backend,
                               const char *path) {
    json_t *limits = json_load_file(path, 0, NULL);
    if (json_number_at(limits, "gflops") > 0 &&
        json_array_size(json_object_get(limits, "bandwidth")) > 0)
        return limits;
    json_decref(limits);
    limits = measure(link, test, backend);
    if (json_is_object(limits)) {
        OutputFile output = output_open(path);
        write_json(output.file, limits);
        output_commit(&output);
    }
    return limits;
}

static void learn(Link *link, const Case *test, const Entry *kernel, bool on_device,
                  const char *name) {
    const char *backend = on_device ? kernel->row.backend : PORTABLE_BACKEND;
    char *path = cache_file(kernel->host, backend, on_device ? catalogue_device(kernel) : NULL);
    turn_go_alone();
    if (!known)
        known = json_object();
    if (!json_object_get(known, name))
        json_object_set_new(known, name, load_or_measure(link, test, backend, path));
    turn_rejoin();
    free(path);
}

// The best bandwidth of the largest measured set that `bytes` would fill, and of any larger one.
static double bandwidth_for(const json_t *limits, double bytes) {
    const json_t *steps = json_object_get(limits, "bandwidth");
    double best = 0;
    for (size_t i = json_array_size(steps); i-- > 0;) {
        best = fmax(best, json_number_at(json_array_get(steps, i), "gbps"));
        if (json_number_at(json_array_get(steps, i), "bytes") <= bytes)
            break;
    }
    return best;
}

// A dot-product instruction takes four pairs of quantised bytes where F32 takes one pair.
static int products_per_job(const Case *test) {
    return assay_types[test->plan.tensors[0].type].is_quantised ? 4 : 1;
}

void limits_apply(Link *links, const Case *test, const Row *row, bool cold) {
    const Entry *kernel = row->kernel;
    const bool on_device = backend_is_device(backend_named(kernel->row.backend));
    const char *backend = on_device ? kernel->row.backend : PORTABLE_BACKEND;
    if (backend_named(kernel->row.backend)->kind == BACKEND_FOREIGN)
        return; // a peer's own device
    char *name = kernel->host ? text_format("%s of worker %d", backend, kernel->host + 1)
                              : text_copy(backend);
    if (!json_object_get(known, name))
        learn(&links[kernel->host], test, kernel, on_device, name);
    const json_t *limits = json_object_get(known, name);
    if (json_is_object(limits)) {
        const double arithmetic =
            test->plan.flops / json_number_at(limits, "gflops") / products_per_job(test);
        const double memory =
            test->plan.bytes / bandwidth_for(limits, cold ? INFINITY : test->plan.bytes);
        const double share = fmax(arithmetic, memory) /
                             json_number_at(json_object_get(row->result, "time_ns"), "median");
        json_object_set_new(row->result, "roofline",
                            json_pack("{s:f, s:s, s:s}", "share", share, "bound",
                                      arithmetic > memory ? "arithmetic" : "memory", "device",
                                      name));
        if (share > ABOVE)
            json_add_lines(row->result, "flags",
                           "above the roofline: it does less work than the operator counts, or the "
                           "limit was measured on a busy machine");
    }
    free(name);
}

json_t *limits_take(void) {
    json_t *taken = known ? known : json_object();
    known = NULL;
    return taken;
}
