// The table of backends. The build reads it too, through tools/meson/backends.c.
#ifndef ASSAY_CORE_BACKEND_H
#define ASSAY_CORE_BACKEND_H

#include <stdbool.h>

typedef enum {
    BACKEND_PORTABLE, // plain C on any CPU
    BACKEND_VECTOR,   // C for one instruction set
    BACKEND_DEVICE,   // launches through a driver
    BACKEND_FOREIGN,  // a name that only a plug-in uses, such as a peer's own device
} BackendKind;

typedef enum {
    LANGUAGE_C,
    LANGUAGE_OPENCL_C,
    LANGUAGE_GLSL,
    LANGUAGE_VULKAN, // its own GLSL, or SPIR-V
    LANGUAGE_CUDA,
    LANGUAGE_COUNT,
} Language;

// Lists are parted by spaces. A text that does not apply is NULL.
typedef struct {
    const char *name;
    BackendKind kind;
    Language language;
    const char *folder; // under kernels/, for the sources that are its own
    const char *suffix; // of those sources

    // For an instruction set.
    const char *architecture;
    const char *flags;       // for the compiler
    const char *features;    // that the CPU must have
    const char *vector_bits; // if the length varies, those that the bundled kernels are built for
    const char *only;        // the sources of kernels/simd that it can build, if not all

    // For a device.
    const char *api;      // in lower case, also its Meson option and its folder under worker/device
    const char *packages; // pkg-config's names for its headers
    const char *borrows;  // the suffix of another's sources, which it takes where it has none
} Backend;

enum { MAX_BACKENDS = 32 };

// In the order of results. The instruction sets of one architecture go from narrow to wide.
extern const Backend BACKENDS[];
extern const Backend *const BACKENDS_END;

// Where references run.
#define PORTABLE_BACKEND (BACKENDS[0].name)

// In any letter case. A name that the table lacks gives a row of the kind BACKEND_FOREIGN.
const Backend *backend_named(const char *name);

// The backend's place in the table. Foreign ones come last.
int backend_rank(const char *name);

// The names of the backends that pass the test, or with NULL of all. To be freed.
char *backend_names(bool (*passes)(const Backend *backend), const char *separator);

static inline bool backend_is_device(const Backend *backend) {
    return backend->kind == BACKEND_DEVICE;
}

static inline bool language_is_glsl(Language language) {
    return language == LANGUAGE_GLSL || language == LANGUAGE_VULKAN;
}

// Whether it is an instruction set with a kernel for every bundled operator.
static inline bool backend_is_full_set(const Backend *backend) {
    return backend->kind == BACKEND_VECTOR && !backend->only;
}

#endif
