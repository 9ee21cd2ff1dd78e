// The tuner's file: the best tuning of each kernel on each case, for each device.
#ifndef ASSAY_RESULTS_TUNER_FILE_H
#define ASSAY_RESULTS_TUNER_FILE_H

#include "results/values.h"

typedef struct {
    char *name; // the kernel's, and the case's parameters
    OptionalInt tried, failed;
    char *tuning; // NULL if no candidate won
    OptionalReal speedup;
    char *space;
} TunedCase;

typedef struct {
    char *name;
    LIST_OF(TunedCase) cases;
} TunedDevice;

typedef struct {
    int64_t format;
    LIST_OF(TunedDevice) devices;
} TunerFile;

TunerFile tuner_file_create(void);

// A file that is damaged, or is no tuner file, ends the program.
TunerFile tuner_file_read(const char *path);

void tuner_file_write(const TunerFile *file, const char *path);
void tuner_file_free(TunerFile *file);

// Returns NULL if there is none.
const TunedCase *tuner_file_find(const TunerFile *file, const char *device, const char *name);

// Takes what `tuned` owns. It replaces a case of the same name.
void tuner_file_put(TunerFile *file, const char *device_name, TunedCase tuned);

#endif
