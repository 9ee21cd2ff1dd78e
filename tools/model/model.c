#include "tools/model/model.h"

#include "runner/files/sources.h"
#include "tools/model/caffe.h"
#include "tools/model/onnx.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

// Protobuf's tag for a first field that is a number: here, ONNX's version.
enum { ONNX_FIRST_BYTE = 0x08 };

static void note_biases(Graph *graph) {
    for (Layer *layer = graph->layers; layer < graph->layers + graph->layer_count; layer++)
        if (layer_operand(layer, "weights") && !layer_operand(layer, "bias"))
            layer->params = graph_text(graph, "%s:Bias=false", layer->params);
}

void model_parse(Graph *graph, const ModelRequest *request, const char *bytes, size_t size) {
    Builder builder = {graph, request, text_map_create(), json_object(), text_map_create()};
    const char *file = basename(request->path);
    const char *dot = strrchr(file, '.');
    builder_enter(&builder, request->path,
                  graph_text(graph, "%.*s", dot ? (int)(dot - file) : INT_MAX, file));
    graph->name = builder.name;
    graph->layout = request->layout;
    graph->is_seeded = !request->weights;
    if (text_ends_with(request->path, ".caffemodel"))
        die("%s holds weights; the model is its prototxt, and --weights takes this", request->path);
    if (text_ends_with(request->path, ".onnx") || *bytes == ONNX_FIRST_BYTE)
        onnx_read(&builder, bytes, size);
    else
        caffe_read(&builder, bytes, size);
    if (graph->layer_count == 0 || graph->input_count == 0 || graph->output_count == 0)
        die("%s has no layer that computes an output from an input", request->path);
    graph->macs /= graph->inputs[0]->dims.rank > 1 ? (double)builder.batch : 1;
    if (request->fuses)
        builder_fuse(&builder);
    note_biases(graph);
    text_map_free(builder.scope);
    json_decref(builder.makers);
    text_map_free(builder.name_uses);
}

void model_read(Graph *graph, const ModelRequest *request) {
    size_t size;
    char *bytes = source_read(request->path, INT_MAX, &size);
    if (!bytes)
        die("%s: %s", request->path,
            errno == EFBIG ? "it is past protobuf's limit of 2 GiB" : strerror(errno));
    model_parse(graph, request, bytes, size);
    free(bytes);
}
