// One matrix product gives what each input pixel adds under each tap, with no zeros multiplied.
// Each output pixel then gathers its share of those.
#include "reference/deconvolution_layer.h"

#include "kernels/gpu/convolution/convolution_plan.h"

static void plan(AssayCall *call) {
    const DeconvolutionLayer *op = call->args;
    const Correlation job = layer_correlation(&op->convolution);
    Correlation products = deconvolution_products(call, &job);
    if (!products.weights.data)
        return;
    // The launch takes a buffer for its output, though it writes only the sums.
    products.dst.buffer = job.dst.buffer;
    products.dst.type = job.dst.type;
    const AssayTensor *sums = convolution_tiled_sums(call, &products, true);
    free(products.weights.data);
    if (sums)
        convolution_gather(call, &job, sums, true);
}

ASSAY_KERNELS({"DeconvolutionLayer", "GPU", "default", plan,
               .tile = {QUAD, CONVOLUTION_TILE, CONVOLUTION_STEP}})
