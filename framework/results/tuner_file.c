#include "results/tuner_file.h"

#include "results/record_reader.h"
#include "results/record_writer.h"
#include "runner/files/output_file.h"

enum { TUNER_FORMAT = 1 };

static const Field CASE_FIELDS[] = {
    {"tried", MEMBER(TunedCase, tried)},   {"failed", MEMBER(TunedCase, failed)},
    {"tuning", MEMBER(TunedCase, tuning)}, {"speedup", MEMBER(TunedCase, speedup)},
    {"space", MEMBER(TunedCase, space)},   {0},
};
static const Schema CASE_SCHEMA = {sizeof(TunedCase), CASE_FIELDS, .is_named = true};

static const Field DEVICE_FIELDS[] = {{BARE, LIST(TunedDevice, cases, CASE_SCHEMA)}, {0}};
static const Schema TUNED_DEVICE_SCHEMA = {sizeof(TunedDevice), DEVICE_FIELDS, .is_named = true};

static const Field FILE_FIELDS[] = {
    {"format", MEMBER(TunerFile, format)},
    {"devices", LIST(TunerFile, devices, TUNED_DEVICE_SCHEMA)},
    {0},
};
static const Schema FILE_SCHEMA = {sizeof(TunerFile), FILE_FIELDS};

TunerFile tuner_file_create(void) {
    return (TunerFile){TUNER_FORMAT, .devices.is_set = true};
}

TunerFile tuner_file_read(const char *path) {
    TunerFile file = {0};
    record_read_file(path, &(DocumentKind){"a tuner file", &FILE_SCHEMA, TUNER_FORMAT}, &file);
    if (!file.devices.is_set)
        die("%s is not a tuner file: it needs \"devices\"", path);
    return file;
}

void tuner_file_write(const TunerFile *file, const char *path) {
    OutputFile output = output_open(path);
    record_print(output.file, &FILE_SCHEMA, file);
    output_commit(&output);
}

void tuner_file_free(TunerFile *file) {
    record_clear(&FILE_SCHEMA, file);
}

static TunedDevice *find_device(const TunerFile *file, const char *name) {
    for (int i = 0; i < file->devices.count; i++)
        if (text_equal(file->devices.items[i].name, name))
            return &file->devices.items[i];
    return NULL;
}

static TunedCase *find_case(const TunedDevice *device, const char *name) {
    for (int i = 0; device && i < device->cases.count; i++)
        if (text_equal(device->cases.items[i].name, name))
            return &device->cases.items[i];
    return NULL;
}

const TunedCase *tuner_file_find(const TunerFile *file, const char *device, const char *name) {
    return find_case(find_device(file, device), name);
}

void tuner_file_put(TunerFile *file, const char *device_name, TunedCase tuned) {
    TunedDevice *device = find_device(file, device_name);
    if (!device) {
        LIST_ADD(file->devices, (TunedDevice){text_copy(device_name)});
        device = &file->devices.items[file->devices.count - 1];
    }
    TunedCase *known = find_case(device, tuned.name);
    if (known) {
        record_clear(&CASE_SCHEMA, known);
        *known = tuned;
    } else {
        LIST_ADD(device->cases, tuned);
    }
}
