// cuDNN as a peer for convolutions, with F32 sums and without TF32. The library is opened when a
// case first needs it, so this builds with no CUDA toolkit.
#include "reference/convolution_layer.h"
#include "reference/winograd.h"

#include <assay/gpu.h>

#include <dlfcn.h>

// These have the values of the library's own enums.
enum { FLOAT = 0, HALF = 2 };
enum { CROSS_CORRELATION = 1 };
enum { RELU = 1, IDENTITY = 5 };
enum { TENSOR_CORES = 1, FMA_ONLY = 3 };
enum { IMPLICIT_GEMM, INDEXED_GEMM, LOWERED_GEMM, WINOGRAD = 6, UNFUSED_WINOGRAD, ALGORITHMS };

typedef struct {
    int algorithm, status;
    float milliseconds;
    size_t workspace_bytes;
    int determinism, math, reserved[3];
} Trial;

// Each returns 0 if all is well.
#define FUNCTIONS(X)                                                                              \
    X(Create, void **)                                                                            \
    X(SetStream, void *, void *)                                                                  \
    X(CreateTensorDescriptor, void **)                                                            \
    X(DestroyTensorDescriptor, void *)                                                            \
    X(SetTensor4dDescriptor, void *, int, int, int, int, int, int)                                \
    X(CreateFilterDescriptor, void **)                                                            \
    X(DestroyFilterDescriptor, void *)                                                            \
    X(SetFilter4dDescriptor, void *, int, int, int, int, int, int)                                \
    X(CreateConvolutionDescriptor, void **)                                                       \
    X(DestroyConvolutionDescriptor, void *)                                                       \
    X(SetConvolution2dDescriptor, void *, int, int, int, int, int, int, int, int)                 \
    X(SetConvolutionGroupCount, void *, int)                                                      \
    X(SetConvolutionMathType, void *, int)                                                        \
    X(CreateActivationDescriptor, void **)                                                        \
    X(DestroyActivationDescriptor, void *)                                                        \
    X(SetActivationDescriptor, void *, int, int, double)                                          \
    X(FindConvolutionForwardAlgorithm, void *, void *, void *, void *, void *, int, int *,        \
      Trial *)                                                                                    \
    X(GetConvolutionForwardWorkspaceSize, void *, void *, void *, void *, void *, int, size_t *)  \
    X(ConvolutionBiasActivationForward, void *, const float *, void *, void *, void *, void *,    \
      void *, int, void *, size_t, const float *, void *, void *, void *, void *, void *, void *, \
      void *)

#define DECLARE(name, ...) int (*(name))(__VA_ARGS__);
#define LOOK_UP(name, ...) \
    is_whole &= (*(void **)&dnn.name = dlsym(library, "cudnn" #name)) != NULL;

static struct {
    FUNCTIONS(DECLARE)
    void *handle;
} dnn;

// All but the last three are the library's descriptors.
typedef struct {
    void *src, *dst, *bias, *filter, *window, *activation;
    const AssayTensor *weights, *workspace;
    Trial choice;
} Job;

static bool open_library(void *stream) {
    void *library = dlopen("libcudnn.so.9", RTLD_NOW);
    if (!library)
        return false;
    bool is_whole = true;
    FUNCTIONS(LOOK_UP)
    return is_whole && dnn.Create(&dnn.handle) == 0 && dnn.SetStream(dnn.handle, stream) == 0;
}

static int type_of(const WeightedLayer *layer) {
    return layer->type == ASSAY_F16 ? HALF : FLOAT;
}

// The library numbers its layouts as Assay does.
static void *describe_tensor(const WeightedLayer *layer, AssayShape logical) {
    void *tensor;
    dnn.CreateTensorDescriptor(&tensor);
    dnn.SetTensor4dDescriptor(tensor, (int)layer->layout, type_of(layer), logical.batches,
                              logical.channels, logical.height, logical.width);
    return tensor;
}

static void describe(Job *job, const ConvolutionLayer *op) {
    const WeightedLayer *layer = &op->layer;
    const Window *window = &op->window;
    job->src = describe_tensor(layer, layer->shape);
    job->dst = describe_tensor(layer, assay_logical_shape(&layer->dst));
    job->bias = describe_tensor(layer, (AssayShape){1, 1, op->out_channels, 1});
    dnn.CreateFilterDescriptor(&job->filter);
    dnn.SetFilter4dDescriptor(job->filter, type_of(layer), (int)layer->layout, op->out_channels,
                              layer->weights.shape.channels, window->kernel.height,
                              window->kernel.width);
    dnn.CreateConvolutionDescriptor(&job->window);
    dnn.SetConvolution2dDescriptor(
        job->window, window->pad.top, window->pad.left, window->stride.height, window->stride.width,
        window->dilation.height, window->dilation.width, CROSS_CORRELATION, FLOAT);
    dnn.SetConvolutionGroupCount(job->window, op->groups);
    dnn.SetConvolutionMathType(job->window, layer->type == ASSAY_F16 ? TENSOR_CORES : FMA_ONLY);
    dnn.CreateActivationDescriptor(&job->activation);
    dnn.SetActivationDescriptor(job->activation,
                                layer->activation.function == FUSED_RELU ? RELU : IDENTITY, 0, 0);
}

// The library wants the weights in the layout of the input.
static const AssayTensor *upload_weights(AssayCall *call, const WeightedLayer *layer) {
    const AssayShape shape = layer->weights.shape;
    AssayTensor turned = assay_tensor_in(layer->layout, layer->type, shape);
    turned.data = assay_keep(call, assay_bytes(&turned));
    for (int row = 0; row < assay_rows(shape); row++)
        for (AssayPoint at = assay_row_start(shape, row); at.x < shape.width; at.x++)
            assay_set(&turned, assay_stored_point(&turned, at), assay_get(&layer->weights, at));
    // As one row, since the rows of kept memory may be padded.
    const AssayShape flat = {(int)assay_elements(shape), 1, 1, 1};
    return assay_gpu_keep(call, layer->type, flat, turned.data);
}

// The operator has no error model for an FFT, nor for Winograd's method in a depthwise layer. The
// fused call takes only one algorithm if it has no activation.
static bool is_usable(const Trial *trial, const ConvolutionLayer *op) {
    if (trial->status != 0 || trial->math != FMA_ONLY)
        return false;
    if (op->layer.activation.function == FUSED_NONE)
        return trial->algorithm == INDEXED_GEMM;
    return trial->algorithm <= LOWERED_GEMM || (trial->algorithm >= WINOGRAD && !op->multiplier &&
                                                winograd_serves(&WINOGRAD_4X4, &op->window));
}

// The library times its algorithms, and lists the fastest first. For F16 only one that is usable
// has tensor cores, and on a busy GPU that search may take a far slower form of it.
static bool choose_algorithm(Job *job, const ConvolutionLayer *op) {
    if (op->layer.type == ASSAY_F16) {
        job->choice.algorithm = INDEXED_GEMM;
        return dnn.GetConvolutionForwardWorkspaceSize(dnn.handle, job->src, job->filter,
                                                      job->window, job->dst, INDEXED_GEMM,
                                                      &job->choice.workspace_bytes) == 0;
    }
    Trial trials[2 * ALGORITHMS];
    int count = 0;
    if (dnn.FindConvolutionForwardAlgorithm(dnn.handle, job->src, job->filter, job->window,
                                            job->dst, ASSAY_COUNT(trials), &count, trials))
        return false;
    for (int i = 0; i < count; i++) {
        job->choice = trials[i];
        if (is_usable(&job->choice, op))
            return dnn.SetConvolutionMathType(job->window, job->choice.math) == 0;
    }
    return false;
}

static void convolve(const AssayCall *call) {
    static const float ONE = 1, ZERO = 0;
    const WeightedLayer *layer = call->args;
    const Job *job = call->state;
    void *dst = assay_gpu_address(call, &layer->dst);
    const int status = dnn.ConvolutionBiasActivationForward(
        dnn.handle, &ONE, job->src, assay_gpu_address(call, &layer->src), job->filter,
        assay_gpu_address(call, job->weights), job->window, job->choice.algorithm,
        assay_gpu_address(call, job->workspace), assay_bytes(job->workspace), &ZERO, job->dst, dst,
        job->bias, assay_gpu_address(call, &layer->bias), job->activation, job->dst, dst);
    if (status)
        assay_fail(call, "cuDNN reports the error %d", status);
}

static void plan(AssayCall *call) {
    enum { WORKSPACE_ROW = 1 << 16 };
    const ConvolutionLayer *op = call->args;
    if (!dnn.handle && !open_library(assay_gpu_info(call).queue)) {
        assay_skip(call, "it needs libcudnn.so.9");
        return;
    }
    Job *job = call->state = assay_keep(call, sizeof *job);
    describe(job, op);
    if (!choose_algorithm(job, op)) {
        assay_skip(call, "cuDNN has no algorithm for it");
        return;
    }
    if (job->choice.algorithm >= WINOGRAD)
        assay_set_error_model(call, job->choice.algorithm == WINOGRAD ? WINOGRAD_2X2.name
                                                                      : WINOGRAD_4X4.name);
    const int rows = (int)(job->choice.workspace_bytes / WORKSPACE_ROW) + 1;
    job->workspace = assay_gpu_scratch(call, ASSAY_U8, (AssayShape){WORKSPACE_ROW, rows, 1, 1});
    job->weights = upload_weights(call, &op->layer);
    assay_gpu_queue_step(call, convolve);
}

static void release(AssayCall *call) {
    const Job *job = call->state;
    if (!job)
        return;
    dnn.DestroyTensorDescriptor(job->src);
    dnn.DestroyTensorDescriptor(job->dst);
    dnn.DestroyTensorDescriptor(job->bias);
    dnn.DestroyFilterDescriptor(job->filter);
    dnn.DestroyConvolutionDescriptor(job->window);
    dnn.DestroyActivationDescriptor(job->activation);
}

#define ROW(op)                                                                                 \
    {                                                                                           \
        op, "CUDA", "cudnn", plan,                                                              \
            .release = release, .dense = true, .align = 16,                                     \
            .supports = "(DataType == F32 or DataType == F16) and Bias and (Activation == "     \
                        "NONE or Activation == RELU) and Pad.left == Pad.right and Pad.top == " \
                        "Pad.bottom"                                                            \
    }

ASSAY_KERNELS(ROW("ConvolutionLayer"), ROW("DepthwiseConvolutionLayer"))
