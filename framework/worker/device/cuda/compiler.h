// Compiles CUDA C++ with NVRTC, which needs no GPU.
#ifndef ASSAY_WORKER_DEVICE_CUDA_COMPILER_H
#define ASSAY_WORKER_DEVICE_CUDA_COMPILER_H

#include "core/base.h"

enum { MAX_EXPRESSIONS = 2 };

typedef struct {
    const char *text, *file_name;
    const char *flags; // parted by spaces
    int capability;    // of the GPU

    // Kernels as C++ names them, such as "f<8>". Each is made, if it is a template's instance.
    const char *expressions[MAX_EXPRESSIONS];
} CudaSource;

// It has an `image` for the driver and `symbols` for the expressions, or else a `log`.
typedef struct {
    char *image, *log;
    char *symbols[MAX_EXPRESSIONS];
} Compiled;

// Returns why it cannot be had, to be freed; or NULL.
char *compiler_load(void);

// As in "NVRTC 13.0". To be freed.
char *compiler_name(void);

// Whether it can use the instructions that only this GPU has, as in sm_90a.
bool compiler_has_own_instructions(int capability);

Compiled compiler_run(const CudaSource *source);
void compiled_free(const Compiled *compiled);

#endif
