#include "reference/hog_descriptor.h"

#include "kernels/gpu/detectors/hog.h"

static void plan(AssayCall *call) {
    const HogDescriptor *op = call->args;
    const int features = hog_features(&op->hog);
    gpu_hog_normalise(call, &op->hog, &op->dst, (FeatureLayout){features, HOG_QUAD, features},
                      gpu_hog_cells(call, &op->hog, &op->src, op->border));
}

ASSAY_KERNELS({"HOGDescriptor", "GPU", "default", .prepare = plan,
               .tile = {2 * HOG_GROUP_WIDTH, 2}})
