// The launches that the HOG operators share.
#ifndef ASSAY_KERNELS_GPU_DETECTORS_HOG_H
#define ASSAY_KERNELS_GPU_DETECTORS_HOG_H

#include "reference/hog_detector.h"

#include <assay/gpu.h>

enum { HOG_QUAD = 4, HOG_GROUP_WIDTH = 32 };

// The wanted group, or a narrower one if the device needs that.
AssayPair gpu_hog_group(const AssayCall *call, int width, int height);

// Returns the image's cells. Plane y holds row y of them, with a line for each bin.
const AssayTensor *gpu_hog_cells(AssayCall *call, const Hog *hog, const AssayTensor *image,
                                 Border border);

// Where features go in the row of their row of blocks. They are written four at a time.
typedef struct {
    int block_pitch, quad_pitch;
    int count; // for each block; those past its own features are 0
} FeatureLayout;

void gpu_hog_normalise(AssayCall *call, const Hog *hog, const AssayTensor *dst,
                       FeatureLayout layout, const AssayTensor *cells);

// For a call whose `args` is a HogDetector: lists the windows of all models that pass Threshold.
void gpu_hog_detect(AssayCall *call, const AssayTensor *list, const AssayTensor *count);

#endif
