// A network as the layers that Assay runs, in order, and the F32 blobs that pass between them.
#ifndef ASSAY_BENCHMARK_GRAPH_H
#define ASSAY_BENCHMARK_GRAPH_H

#include "core/base.h"

enum { MAX_RANK = 4, MAX_OPERANDS = 6, MAX_LAYERS = 1500, DIMS_TEXT_SIZE = 96 };

// With the copies and the turns between layouts that the model's own layers need.
enum { MAX_ROWS = 10 * MAX_LAYERS };

// Slowest first, as Caffe and ONNX give them. They stand for N, C, H and W, as far as they go.
typedef struct {
    int rank;
    int64_t sizes[MAX_RANK];
} Dims;

// A blob that is known before the network runs. Its elements are in the order of its dimensions.
typedef struct {
    const float *reals; // NULL for seeded ones, which lie evenly within `spread` of `centre`
    double centre, spread;
    const double *gains;   // a factor for each index of the first dimension; or NULL
    const int64_t *wholes; // in place of all that, for integers that give sizes and axes
} Constant;

typedef struct Blob Blob;
struct Blob {
    const char *name;
    Dims dims;
    AssayLayout layout;
    Blob *owner;  // of its memory: itself, unless it only gives another blob new dimensions
    Blob *turned; // the same values in the other layout, once a layer has asked for that
    const Constant *constant;
    double power; // roughly the mean square of its values, which seeded weights are scaled by
    int index;    // among the graph's blobs
};

typedef struct {
    const char *tensor; // the operator's name for it
    Blob *blob;
    bool is_output;
    bool is_window;    // the tensor is a part of the blob, with the blob's strides
    AssayPoint corner; // where that part starts, in the order of memory
} Operand;

typedef struct {
    const char *name, *origin;
    const char *op;
    const char *params; // as in a case's name
    Operand operands[MAX_OPERANDS];
    int operand_count;
    const char *fused; // the model's later layers whose work it does too, a line each; or NULL

    // For fusing: the parameters that would make it another layer's activation, and BatchNorm's.
    const char *as_activation;
    bool takes_activation;
    double epsilon;
} Layer;

typedef struct {
    const char *name;
    AssayLayout layout; // that layers with windows work in
    Layer *layers;
    Blob **blobs, **inputs, **outputs;
    int layer_count, blob_count, input_count, output_count;
    bool is_seeded; // its weights are
    double macs;    // of one image, in convolutions, deconvolutions and inner products

    void **memory;
    int memory_count;
} Graph;

// Gives the graph memory to free with itself, and returns it.
void *graph_own(Graph *graph, void *memory) __attribute__((returns_nonnull));
const char *graph_text(Graph *graph, const char *format, ...) ASSAY_PRINTF(2);
void graph_free(Graph *graph);

// The product of the sizes from `first` up to `end`.
int64_t dims_product(Dims dims, int first, int end);
int64_t dims_count(Dims dims);
bool dims_equal(Dims a, Dims b);
const char *dims_format(Dims dims, char text[DIMS_TEXT_SIZE]);

static inline bool blob_is_whole(const Blob *blob) {
    return blob->constant && blob->constant->wholes;
}

// W x H x C x N.
AssayShape blob_shape(const Blob *blob);

// A dense tensor in the blob's layout, with no memory.
AssayTensor blob_tensor(const Blob *blob);

// A constant's elements, to be freed.
float *blob_values(const Blob *blob, uint64_t seed);

// Returns NULL if the layer has no such tensor.
Operand *layer_operand(const Layer *layer, const char *tensor);

#endif
