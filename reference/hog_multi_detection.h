// HOGMultiDetection: HOGDetector for one to three Models on the same gradients, with one list.
//
// Model i has its own Cell<i>, BlockCells<i>, Bins<i>, WindowBlocks<i> and weights<i>, and shares
// the other parameters. Its windows lie one block apart.
//
// Each model's windows above Threshold are then taken by falling score, and equal scores row by
// row. One is dropped if it lies less than MinDistance pixels from one of the same model that was
// kept. So with a MinDistance of 0 all are kept. Capacity limits only what is left, whereas the
// Compute Library cuts its list short first.
#ifndef ASSAY_REFERENCE_HOG_MULTI_DETECTION_H
#define ASSAY_REFERENCE_HOG_MULTI_DETECTION_H

#include "reference/hog_detector.h"

// `args` is a HogDetector.
void hog_multi_detection_list(const void *args, int tensor, AssayList *list);

#endif
