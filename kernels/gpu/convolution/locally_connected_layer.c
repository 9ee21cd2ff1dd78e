// Reading the weights sets the pace, so they are packed with neighbouring work-items' together. A
// work-item sums one row of a window for four outputs, and a second launch adds up the rows.
#include "reference/locally_connected_layer.h"

#include "kernels/gpu/convolution/convolution_plan.h"

// Outputs, rounded up to fours, x positions x (taps * channels, and then the bias).
static const AssayTensor *keep_weights(AssayCall *call, const Correlation *job) {
    const AssayShape output = assay_logical_shape(&job->dst);
    const int channels = group_inputs(job);
    const int depth = window_taps(&job->window) * channels;
    const AssayShape shape = {assay_round_up(output.channels, QUAD), output.width * output.height,
                              depth + 1, 1};
    AssayTensor packed = assay_tensor(job->src.type, shape);
    packed.data = staged_weights(call, assay_elements(shape));
    if (!packed.data)
        return NULL;
    for (int position = 0; position < shape.height; position++)
        for (int o = 0; o < output.channels; o++) {
            const int filter = position * output.channels + o;
            for (int k = 0; k < depth; k++)
                assay_set(&packed, (AssayPoint){o, position, k},
                          (double)correlation_weight(job, filter, k / channels, k % channels));
            if (job->bias.shape.width > 0)
                assay_set(&packed, (AssayPoint){o, position, depth},
                          assay_get(&job->bias, (AssayPoint){o, position}));
        }
    const AssayTensor *weights = assay_gpu_keep(call, packed.type, shape, packed.data);
    free(packed.data);
    return weights;
}

static void plan(AssayCall *call) {
    Correlation job = layer_correlation(call->args);
    const AssayShape output = assay_logical_shape(&job.dst);
    const AssayPair kernel = job.window.kernel;
    if (!convolution_loops_fit(call,
                               (double)kernel.width * assay_ceil_div(group_inputs(&job), QUAD)))
        return;
    const AssayTensor wanted = {.shape = {assay_round_up(output.channels, QUAD), output.width,
                                          output.height * output.batches, kernel.height}};
    const AssayTensor *sums = convolution_scratch(call, &wanted);
    const AssayTensor *weights = sums ? keep_weights(call, &job) : NULL;
    if (!weights)
        return;
    job.bias = (AssayTensor){0};
    AssayLaunch launch =
        convolution_launch(call, &job, "locally_connected_layer", "locally_connected");
    AssayShape grid = sums->shape;
    grid.width /= QUAD;
    assay_add_arg(&launch, assay_viewed(ASSAY_PACKETS, assay_output("sums", sums)));
    assay_add_arg(&launch, assay_input("weights", weights));
    convolution_launch_grid(call, &launch, grid);
    convolution_gather(call, &job, sums, false);
}

ASSAY_KERNELS({"LocallyConnectedLayer", "GPU", "default", plan, .tile = {QUAD, 1, QUAD}})
