// A worker's loop: read a request, pass it to its handler, send the reply.
#ifndef ASSAY_WORKER_SERVE_H
#define ASSAY_WORKER_SERVE_H

#include "core/protocol.h"

// `handle` returns NULL, or a refusal to be freed. A list of handlers ends with an empty one.
typedef struct {
    int type;
    char *(*handle)(Wire *request, Wire *reply);
} Handler;

// Serves until the input ends. `lists` ends with NULL.
void serve(int input, int output, const Handler *const *lists);

#endif
