// Turns a manifest into a kernel.
#ifndef ASSAY_WORKER_BIND_H
#define ASSAY_WORKER_BIND_H

#include "core/wire.h"

char *handle_bind(Wire *request, Wire *reply);

#endif
