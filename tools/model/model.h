// Reads a Caffe or an ONNX model into a graph. Every fault ends the program.
#ifndef ASSAY_MODEL_MODEL_H
#define ASSAY_MODEL_MODEL_H

#include "tools/model/request.h"

void model_read(Graph *graph, const ModelRequest *request);

// The same for contents that are already in memory, with a NUL after them.
void model_parse(Graph *graph, const ModelRequest *request, const char *bytes, size_t size);

#endif
