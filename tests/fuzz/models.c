// A libFuzzer target for the readers of prototxt, .caffemodel and ONNX.
//
// An input whose first byte is 1 is the weights of a fixed network. Any other is a model.
#include "tools/model/caffe.h"

#include <setjmp.h>
#include <stdlib.h>

enum { WEIGHTS_MARK = 1 };

static jmp_buf refused;
static Graph graph;
static Builder builder;

// The linker puts this in place of die(), since a refusal is a right answer.
noreturn void refuse_input(const char *format, ...) __asm__("__wrap_die") ASSAY_PRINTF(1);
void refuse_input(const char *format, ...) {
    va_list args;
    va_start(args, format);
    free(text_vformat(format, args));
    va_end(args);
    longjmp(refused, 1);
}

static void read_weights(const char *bytes, size_t size) {
    static const ModelRequest REQUEST = {"net", "weights"};
    builder = (Builder){&graph, &REQUEST};
    builder_enter(&builder, "net", "c");
    LayerWeights weights = {&builder, weights_parse(&builder, bytes, size), "c"};
    free(blob_values(weights_take(&weights, WEIGHTS_KERNEL, (Dims){4, {2, 1, 3, 1}}, (Constant){0}),
                     0));
    free(blob_values(weights_take(&weights, WEIGHTS_BIAS, (Dims){1, {2}}, (Constant){0}), 0));
    weights_finish(&weights);
}

static void read_model(const char *bytes, size_t size) {
    const ModelRequest request = {"/nowhere/net", .layout = size % 2 ? ASSAY_NHWC : ASSAY_NCHW,
                                  .fuses = true};
    model_parse(&graph, &request, bytes, size);
    // What a reader accepts must be safe to load.
    for (const Layer *layer = graph.layers; layer < graph.layers + graph.layer_count; layer++) {
        for (int i = 0; i < layer->operand_count; i++) {
            const Blob *blob = layer->operands[i].blob;
            if (blob->constant && dims_count(blob->dims) < 100000)
                free(blob_values(blob, 0));
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *const bytes = graph_own(&graph, memcpy(allocate(size + 1, 1), data, size));
    if (!setjmp(refused)) {
        if (*bytes == WEIGHTS_MARK)
            read_weights(bytes + 1, size - 1);
        else
            read_model(bytes, size);
    }
    graph_free(&graph);
    return 0;
}
