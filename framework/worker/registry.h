// The operators, kernels and files that this worker holds, bundled or loaded.
#ifndef ASSAY_WORKER_REGISTRY_H
#define ASSAY_WORKER_REGISTRY_H

#include "worker/kernel.h"

void registry_add_kernel(const Kernel *kernel);

// It gets no kernel for its reference. An outside operator takes the place of a bundled one of the
// same name, whose kernels go with it.
void registry_add_operator(const AssayOperator *op);

// Whatever is registered from now on is outside code.
void registry_end_bundled(void);
bool registry_is_bundled(const AssayOperator *op);

const Kernel *registry_kernel(int index);

// The count before a library is loaded is the `first` of its kernels. They get its OpenMP runtime,
// if it has one.
int registry_kernel_count(void);
void registry_set_library(int first, void *library, Plugin *plugin);

// These return NULL for an unknown name. An outside kernel sees no bundled file that shares its
// stem with an outside one. With no `reader`, only bundled files are seen.
const AssayOperator *registry_operator(const char *name);
const char *registry_file(const char *name, const Kernel *reader);

// Both read a kernel's backend, variant, `supports` and tuning from the request, and find it. If
// this worker lacks it, the first returns NULL and the second ends the program.
const Kernel *registry_try_kernel(Wire *request, const AssayOperator *op);
const Kernel *registry_read_kernel(Wire *request, const AssayOperator *op);

// Why something that tried to register was turned away, to be freed; or NULL.
char *registry_take_refusal(void);

// How many operators and kernels there are.
int registry_size(void);

void registry_describe(Wire *reply);

#endif
