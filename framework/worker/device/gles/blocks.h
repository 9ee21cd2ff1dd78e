// Gives a shader's storage blocks and uniform blocks their buffers.
#ifndef ASSAY_WORKER_DEVICE_GLES_BLOCKS_H
#define ASSAY_WORKER_DEVICE_GLES_BLOCKS_H

#include "worker/device/gles/context.h"

typedef struct {
    Block *all;
    int count;
    bool has_uniform_blocks;
} Blocks;

// A block gets the tensor at its binding or under its name. Otherwise it gets a buffer of its own,
// with the arguments that are named after its members.
Blocks blocks_bind(GLuint program, const Launch *launch);
void blocks_free(const Blocks *blocks);

#endif
