// Turns a manifest into a kernel.
#ifndef ASSAY_WORKER_BIND_H
#define ASSAY_WORKER_BIND_H

#include "core/wire.h"
#include "worker/kernel.h"

// Reads the rest of a request: a binding, and for a CPU its shared object. The kernel is not put
// in the registry. Returns a refusal, to be freed; or NULL.
char *bind_kernel(Wire *request, Kernel *kernel);

char *handle_bind(Wire *request, Wire *reply);

#endif
