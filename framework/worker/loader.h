// Loads plug-ins, and the code of outside kernels.
#ifndef ASSAY_WORKER_LOADER_H
#define ASSAY_WORKER_LOADER_H

#include "core/wire.h"

// Reads a shared object's path and contents from the request, and loads it. Returns its handle, or
// else sets `refusal`, which is to be freed.
void *loader_open(Wire *request, char **refusal);

char *handle_load_plugin(Wire *request, Wire *reply);

#endif
