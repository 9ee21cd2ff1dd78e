// The CPU features that a kernel may ask for. They have their names in /proc/cpuinfo.
#ifndef ASSAY_CORE_CPU_FEATURES_H
#define ASSAY_CORE_CPU_FEATURES_H

#include "core/backend.h"

// Parted by spaces, in the order of the bits of AT_HWCAP and of AT_HWCAP2.
extern const char *const ARM_CAPABILITIES[2];

typedef enum { CPUID_EAX, CPUID_EBX, CPUID_ECX, CPUID_EDX } CpuidWord;

// The register state that the system must save for a feature to be usable, as bits of XCR0.
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE6, SAVES_TILES = 0x60000 };

typedef struct {
    const char *name;
    const char *flag; // for the compiler, or NULL
    unsigned leaf, subleaf;
    CpuidWord word;
    unsigned bit, state;
} X86Feature;

// The list ends with a NULL name.
extern const X86Feature X86_FEATURES[];

// The name in /proc/cpuinfo of a feature that may also have another, such as "dotprod".
const char *feature_usual_name(const char *name);

// Those that the architecture may have, parted by spaces and to be freed. NULL stands for any.
char *feature_names(const char *architecture);

// Returns a message, to be freed, unless the name is among those.
char *feature_check(const char *architecture, const char *name);

// What lets a compiler for the architecture use the backend and the features. To be freed; or NULL.
char *features_flags(const char *architecture, const Backend *backend, const char *features);

#endif
