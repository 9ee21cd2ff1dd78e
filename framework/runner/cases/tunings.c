#include "runner/cases/tunings.h"

#include "core/tuning.h"
#include "results/formats.h"
#include "runner/files/json.h"
#include "runner/files/json_file.h"
#include "runner/files/output_file.h"
#include "runner/manifest/manifest.h"

#include <stdlib.h>
#include <unistd.h>

enum { TUNER_FORMAT = 1 };

static const JsonField RECORD[] = {{"space tuning"}, {"speedup tried failed", FIELD_NUMBER}, {0}};
static const JsonField RECORDS[] = {{ANY_KEY, .inner = RECORD}, {0}};
static const JsonField DEVICES[] = {{ANY_KEY, .inner = RECORDS}, {0}};
static const JsonField TUNER_FILE[] = {
    {"format", FIELD_NUMBER}, {"devices", .inner = DEVICES}, {0}};

static json_t *document; // whose "devices" hold a record for each kernel and case

Entry *entry_tuned(Entry *kernel, const char *tuning) {
    for (int i = 0; i < kernel->tuned_count; i++)
        if (text_equal(kernel->tuned[i]->tuning, tuning))
            return kernel->tuned[i];
    Entry *tuned = allocate(1, sizeof *tuned);
    *tuned = (Entry){kernel->row,
                     kernel->name,
                     kernel->host,
                     .is_outside = kernel->is_outside,
                     .older = kernel->older,
                     .supports_origin = kernel->supports_origin,
                     .tuning = text_copy(tuning)};
    if (kernel->manifest) {
        Manifest *manifest = manifest_retuned(kernel->manifest, tuned->tuning);
        manifest_load(manifest);
        tuned->row = manifest->binding.row;
        tuned->binding = &manifest->binding;
        tuned->absence = manifest->absence;
    }
    APPEND(kernel->tuned, kernel->tuned_count, tuned);
    return tuned;
}

static json_t *read_document(void) {
    const char *path = settings.tuner_file;
    if (!path || (settings.enable_tuner && access(path, F_OK) != 0))
        return json_pack("{s:i, s:{}}", "format", TUNER_FORMAT, "devices");
    json_t *read = json_read_file(path, "a tuner file", TUNER_FORMAT, TUNER_FILE);
    json_t *devices = json_object_get(read, "devices");
    if (!json_is_object(devices))
        die("%s is not a tuner file: it needs \"devices\"", path);
    const char *device;
    json_t *records;
    json_object_foreach(devices, device, records) {
        if (!json_is_object(records))
            die("%s: each of the \"devices\" must be an object", path);
    }
    return read;
}

void tunings_open(void) {
    if (settings.tuning && (settings.enable_tuner || settings.tuner_file))
        die("--tuning sets the values itself, so it goes with neither --enable-tuner nor "
            "--tuner-file");
    if (settings.enable_tuner && settings.jobs > 1)
        die("--enable-tuner times kernels, so it runs one job");
    if (settings.enable_tuner && settings.tuner_file)
        output_check(settings.tuner_file);
    document = read_document();
    bool is_known = !settings.tuning;
    for (int i = 0; i < catalogue.operator_count; i++)
        for (int j = 0; j < catalogue.operators[i]->kernel_count && !is_known; j++)
            is_known = space_holds(catalogue.operators[i]->kernels[j]->row.tune, settings.tuning);
    if (!is_known)
        die("--tuning: no kernel declares '%s'; 'assay operators NAME' shows what each does",
            settings.tuning);
}

// Both keys are valid UTF-8, as JSON needs.
static json_t *device_key(const Entry *kernel) {
    const json_t *device = catalogue_device(kernel);
    const json_t *facts = hosts.all[kernel->host].facts;
    return json_object_size(device) > 0
               ? json_sprintf("%s; %s", json_text_at(device, "name"),
                              json_text_at(device, "driver"))
               : json_sprintf("%s; %s; threads %d", json_text_at(facts, "cpu"),
                              json_text_at(facts, "compiler"), settings.threads);
}

static json_t *case_key(const Entry *kernel, const Case *test) {
    char params[PARAMS_TEXT_SIZE];
    params_format(&test->op->op, test->values, params);
    char *text = text_format("%s@%s", kernel->name, params);
    json_t *key = json_text(text);
    free(text);
    return key;
}

// With a `record`, this stores it first.
static const json_t *find_record(const Entry *kernel, const Case *test, json_t *record) {
    json_t *keys[] = {device_key(kernel), case_key(kernel, test)};
    json_t *devices = json_object_get(document, "devices");
    const char *device = json_string_value(keys[0]);
    if (record && !json_object_get(devices, device))
        json_object_set_new(devices, device, json_object());
    if (record)
        json_object_set_new(json_object_get(devices, device), json_string_value(keys[1]), record);
    const json_t *found =
        json_object_get(json_object_get(devices, device), json_string_value(keys[1]));
    json_decref(keys[0]);
    json_decref(keys[1]);
    return found;
}

Entry *tunings_apply(Entry *kernel, const Case *test) {
    if (!kernel->row.tune || !(settings.tuning || settings.tuner_file || settings.enable_tuner) ||
        entry_absence(kernel))
        return kernel;
    const char *tuning =
        settings.tuning ? settings.tuning : json_text_at(find_record(kernel, test, NULL), "tuning");
    if (!*tuning || !space_holds(kernel->row.tune, tuning))
        return kernel;
    Entry *tuned = entry_tuned(kernel, tuning);
    return tuned->absence || entry_admits(tuned, test->op, test->values, &test->plan) ? tuned
                                                                                      : kernel;
}

bool tunings_know(const Entry *kernel, const Case *test) {
    const json_t *record = find_record(kernel, test, NULL);
    // A kernel whose space has changed is tuned afresh.
    return text_equal(json_text_at(record, "space"), kernel->row.tune);
}

void tunings_keep(const Entry *kernel, const Case *test, json_t *record) {
    // Another run may have added to the file since.
    if (settings.tuner_file) {
        json_decref(document);
        document = read_document();
    }
    json_object_set_new(record, "space", json_text(kernel->row.tune));
    find_record(kernel, test, record);
    if (!settings.tuner_file)
        return;
    OutputFile output = output_open(settings.tuner_file);
    write_json(output.file, document);
    output_commit(&output);
}
