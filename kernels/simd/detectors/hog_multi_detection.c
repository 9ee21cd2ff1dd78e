#include "kernels/simd/detectors/hog_detector.h"

ASSAY_KERNELS({"HOGMultiDetection", BACKEND, "default", HOG_DETECTOR_KERNEL})
