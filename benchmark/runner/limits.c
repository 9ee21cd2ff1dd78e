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

// Every device is measured up to 64 MiB at least, which GLES guarantees twice over.
enum { LEAST_WORKING_SETS = 14 };

// Only a job that is alone changes these.
static LimitsList known;
static Texts measured_again; // the names of devices

static bool is_on_device(const Entry *kernel) {
    return backend_is_device(backend_named(kernel->row.backend));
}

static const char *backend_of(const Entry *kernel) {
    return is_on_device(kernel) ? kernel->row.backend : PORTABLE_BACKEND;
}

static char *cache_file(const Entry *kernel) {
    const Machine *facts = hosts.all[kernel->host].facts;
    const DeviceFacts *device = is_on_device(kernel) ? catalogue_device(kernel) : NULL;
    uint64_t key = hash_text((uint64_t)(device ? 0 : settings.threads), backend_of(kernel));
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

static bool is_sound(const Limits *limits) {
    const int count = limits->bandwidth.count;
    bool sound = limits->gflops > 0 && count >= LEAST_WORKING_SETS && count <= MAX_WORKING_SETS;
    for (int i = 0; i < count && sound; i++)
        sound = limits->bandwidth.items[i].gbps > 0 &&
                limits->bandwidth.items[i].bytes == (int64_t)FIRST_WORKING_SET << i;
    return sound;
}

// Returns NULL if the file is missing or damaged.
static Limits *load(const char *path) {
    json_t *saved = json_load_file(path, 0, NULL);
    Limits *limits = allocate(1, sizeof *limits);
    char *fault = record_from_json(&LIMITS_SCHEMA, limits, path, saved);
    const bool is_usable = !fault && is_sound(limits);
    json_decref(saved);
    free(fault);
    if (is_usable)
        return limits;
    record_free(&LIMITS_SCHEMA, limits);
    return NULL;
}

static void save(const char *path, const Limits *limits) {
    OutputFile output = output_open(path);
    record_print(output.file, &LIMITS_SCHEMA, limits);
    output_commit(&output);
}

// A busy machine can only lower a measurement, so the better of two is the truer.
static void keep_better(Limits *limits, const Limits *other) {
    limits->gflops = fmax(limits->gflops, other->gflops);
    for (int i = 0; i < assay_min(limits->bandwidth.count, other->bandwidth.count); i++)
        limits->bandwidth.items[i].gbps =
            fmax(limits->bandwidth.items[i].gbps, other->bandwidth.items[i].gbps);
}

static char *device_name(const Entry *kernel) {
    return kernel->host ? text_format("%s of worker %d", backend_of(kernel), kernel->host + 1)
                        : text_copy(backend_of(kernel));
}

// Returns NULL until the device has been met, and for a peer's own device.
static DeviceLimits *device_of(const Entry *kernel) {
    char *name = device_name(kernel);
    DeviceLimits *device = (DeviceLimits *)limits_find(known, name);
    free(name);
    return backend_named(kernel->row.backend)->kind == BACKEND_FOREIGN ? NULL : device;
}

static void learn(Link *link, const Case *test, const Entry *kernel) {
    char *path = cache_file(kernel);
    Limits *limits = load(path);
    if (!limits && (limits = measure(link, test, backend_of(kernel))))
        save(path, limits);
    LIST_ADD(known, ((DeviceLimits){device_name(kernel), limits}));
    free(path);
}

static bool was_measured_again(const DeviceLimits *device) {
    for (int i = 0; i < measured_again.count; i++)
        if (text_equal(measured_again.items[i], device->device))
            return true;
    return false;
}

static void measure_again(Link *link, const Case *test, const Entry *kernel) {
    DeviceLimits *device = device_of(kernel);
    texts_add(&measured_again, device->device);
    Limits *limits = measure(link, test, backend_of(kernel));
    if (!limits)
        return;
    keep_better(limits, device->limits);
    record_free(&LIMITS_SCHEMA, device->limits);
    device->limits = limits;
    char *path = cache_file(kernel);
    save(path, limits);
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

// The products of the case's type in the time of one of F32. A dot-product instruction takes four
// pairs of bytes in a lane, or two of BF16. AMX does 16 vectors' worth in a cycle, where the vector
// units of its CPUs do 2.
static int products_per_lane(const Case *test, const Entry *kernel) {
    enum { AMX_GAIN = 8 };
    const AssayType type = test->plan.tensors[0].type;
    const char *features = is_on_device(kernel) ? NULL : hosts.all[kernel->host].facts->features;
    if (assay_types[type].is_quantised)
        return find_word(features, "amx_int8") >= 0 ? 4 * AMX_GAIN : 4;
    if (type == ASSAY_BF16 && find_word(features, "amx_bf16") >= 0)
        return 2 * AMX_GAIN;
    return type == ASSAY_BF16 && find_word(features, "avx512_bf16") >= 0 ? 2 : 1;
}

// The least time in nanoseconds that the arithmetic could take, and that the memory could.
typedef struct {
    double arithmetic, memory;
} LeastTimes;

static LeastTimes least_times(const Limits *limits, const Case *test, const Row *row, bool cold) {
    const Result *result = row->result;
    const double computed = result->share_computed.is_set ? result->share_computed.value : 1;
    const double bytes = (double)result->bytes.value;
    return (LeastTimes){computed * test->plan.flops / limits->gflops /
                            products_per_lane(test, row->kernel),
                        bytes / bandwidth_for(limits, cold ? INFINITY : bytes)};
}

static double share_of_limit(LeastTimes least, const Result *result) {
    return fmax(least.arithmetic, least.memory) / result->time_ns->median;
}

static bool casts_doubt(const Case *test, const Row *row, bool cold) {
    const DeviceLimits *device = device_of(row->kernel);
    return device->limits && !was_measured_again(device) &&
           row->kernel->row.work != ASSAY_LESS_WORK &&
           share_of_limit(least_times(device->limits, test, row, cold), row->result) > 1;
}

void limits_review(Link *links, const Case *test, const Row *row, bool cold) {
    const Entry *kernel = row->kernel;
    if (backend_named(kernel->row.backend)->kind == BACKEND_FOREIGN ||
        (device_of(kernel) && !casts_doubt(test, row, cold)))
        return;
    // Another job may do the same while this one waits to be alone.
    turn_go_alone();
    if (!device_of(kernel))
        learn(&links[kernel->host], test, kernel);
    if (casts_doubt(test, row, cold))
        measure_again(&links[kernel->host], test, kernel);
    turn_rejoin();
}

void limits_apply(const Case *test, const Row *row, bool cold) {
    const DeviceLimits *device = device_of(row->kernel);
    if (!device || !device->limits)
        return;
    Result *result = row->result;
    const LeastTimes least = least_times(device->limits, test, row, cold);
    const double share = share_of_limit(least, result);
    if (!isfinite(share))
        return;
    const RooflineShare roofline = {
        share, text_copy(least.arithmetic > least.memory ? "arithmetic" : "memory"),
        text_copy(device->device)};
    result->roofline = duplicate(&roofline, sizeof roofline);
    if (share > ABOVE)
        texts_add(&result->flags,
                  "above the roofline: it does less work than the operator counts, or the "
                  "machine was busy each time that the limit was measured");
}

void limits_recall(Link *links, const Case *test) {
    for (const Row *row = test->rows; row < test->rows + test->row_count; row++) {
        if (row->absence || !row->result->roofline || device_of(row->kernel))
            continue;
        turn_go_alone();
        if (!device_of(row->kernel))
            learn(&links[row->kernel->host], test, row->kernel);
        turn_rejoin();
    }
}

LimitsList limits_take(void) {
    const LimitsList taken = {known.items, known.count, .is_set = true};
    known = (LimitsList){0};
    texts_free(&measured_again);
    return taken;
}
