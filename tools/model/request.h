// What a user asks of a model's reader.
#ifndef ASSAY_TOOLS_MODEL_REQUEST_H
#define ASSAY_TOOLS_MODEL_REQUEST_H

#include "benchmark/network/graph.h"
#include "runner/cli/options.h"

#define PHASE_CHOICES "TEST TRAIN"

typedef struct {
    const char *path;
    const char *weights; // a .caffemodel or a folder of .npy files; or NULL
    int batch;           // 0 for the model's own
    AssayShape data;     // of the file for the first input, slowest last; a width of 0 if none
    AssayLayout layout;
    bool fuses;
    uint64_t seed;

    // What Caffe's include and exclude rules are judged by.
    int phase; // a place in PHASE_CHOICES
    int level;
    const char *stages; // parted by commas; or NULL
} ModelRequest;

#endif
