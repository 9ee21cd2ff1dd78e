// A kernel as the worker holds it.
#ifndef ASSAY_WORKER_KERNEL_H
#define ASSAY_WORKER_KERNEL_H

#include "core/binding.h"
#include "worker/loaded_code.h"

typedef struct {
    AssayKernel row;
    unsigned fixed[ASSAY_MAX_TENSORS];
    const char *tuning; // or NULL
    bool is_outside;    // from a manifest or a plug-in
    Plugin *plugin;     // or NULL
    void *library;      // that it was loaded from, or NULL

    // omp_set_num_threads(), if the kernel's library is linked with OpenMP.
    void (*set_openmp_threads)(int count);

    // For a kernel from a manifest.
    const Binding *binding;
    void (*const *entries)(void); // on a CPU, the function of each step
} Kernel;

#endif
