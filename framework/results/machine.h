// What results say of the machine that they were taken on.
#ifndef ASSAY_RESULTS_MACHINE_H
#define ASSAY_RESULTS_MACHINE_H

#include "results/values.h"

typedef struct {
    char *backend;
    char *name, *vendor, *driver, *kind;
    char *unused_gpus; // why a software device was taken on a machine that has a GPU
} DeviceFacts;

typedef struct {
    int64_t bytes; // of the working set
    double gbps;
} Bandwidth;

// A device's roofline.
typedef struct {
    double gflops;
    LIST_OF(Bandwidth) bandwidth;
} Limits;

typedef struct {
    char *device;
    Limits *limits; // NULL if they could not be measured
} DeviceLimits;

typedef LIST_OF(DeviceLimits) LimitsList;

// What went into a kernel from a manifest or a plug-in.
typedef struct {
    char *name;
    char *fingerprint; // of all of it
    char *sources;     // of the user's own part, which is the same on any machine
    char *compiler, *flags;
} KernelBuild;

typedef struct {
    char *path, *fingerprint;
} FileFingerprint;

typedef LIST_OF(FileFingerprint) FileFingerprints;

typedef struct Machine Machine;
struct Machine {
    // A worker sends these as facts, under the keys that they have in files.
    char *host, *system, *architecture, *cpu, *features, *vector_bits, *streaming_bits;
    char *cores, *emulated;
    char *compiler, *compiler_lacks, *libc, *optimization, *sanitizer;

    char *worker; // its command
    char *fingerprint;
    char *cpus; // that it is pinned to
    LIST_OF(DeviceFacts) devices;
    LIST_OF(KernelBuild) kernels;
    LIST_OF(Machine) other_workers;
    LimitsList limits;
};

extern const Schema MACHINE_SCHEMA, DEVICE_SCHEMA, LIMITS_SCHEMA, BUILD_SCHEMA;

// These return NULL if there is none. `machine` may be NULL too.
const DeviceFacts *machine_device(const Machine *machine, const char *backend);
const KernelBuild *machine_kernel(const Machine *machine, const char *name);
const DeviceLimits *limits_find(LimitsList list, const char *device);

#endif
