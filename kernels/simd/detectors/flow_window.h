// The sums over a Lucas-Kanade window.
#ifndef ASSAY_KERNELS_SIMD_DETECTORS_FLOW_WINDOW_H
#define ASSAY_KERNELS_SIMD_DETECTORS_FLOW_WINDOW_H

#include "kernels/simd/pixels.h"
#include "reference/optical_flow.h"

enum { FLOW_MAX_STRIPS = (FLOW_MAX_WINDOW + S16_LANES - 1) / S16_LANES };

// Gradients are 0 in the lanes past the window's side.
typedef struct {
    vs16 value, gx, gy;
} FlowSamples;

// A window is cut into vertical strips, each one vector wide.
typedef struct {
    int size;
    int64_t xx, xy, yy;
    FlowSamples strips[FLOW_MAX_STRIPS][FLOW_MAX_WINDOW];
} FlowWindow;

typedef struct {
    int64_t x, y;
} FlowMismatch;

// flow_take_window() samples the first frame, and flow_compare() gives the sum of (I - J) g against
// the second. For both, the window must fit in the image at `centre`.
void PER_ISA(flow_take_window)(FlowWindow *window, const AssayTensor *image, Ticks centre);
FlowMismatch PER_ISA(flow_compare)(const FlowWindow *window, const AssayTensor *image,
                                   Ticks centre);

#endif
