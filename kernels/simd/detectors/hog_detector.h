// The steps of HOGDetector's kernel, which serve HOGMultiDetection too.
#ifndef ASSAY_KERNELS_SIMD_DETECTORS_HOG_DETECTOR_H
#define ASSAY_KERNELS_SIMD_DETECTORS_HOG_DETECTOR_H

#include "kernels/simd/detectors/hog.h"

// Scores stay in registers for this many rows of this many vectors of windows.
enum { SCORE_ROWS = 5, SCORE_VECTORS = VECTOR_BYTES == 32 ? 2 : 4 };

void PER_ISA(hog_detector_prepare)(AssayCall *call);
void PER_ISA(hog_detector_run)(const AssayCall *call);

// The fields of an AssayKernel, after its names.
#define HOG_DETECTOR_KERNEL                                                     \
    .prepare = PER_ISA(hog_detector_prepare), .run = PER_ISA(hog_detector_run), \
    .tile = {SCORE_VECTORS * F32_LANES, SCORE_ROWS}

#endif
