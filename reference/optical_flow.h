// OpticalFlow: where each of `points` in the U8 frame `before` has gone in the frame `after`, by
// pyramidal Lucas-Kanade. `points` and `dst` are F32 with a row of x and y for each point, and a
// pixel's centre has whole coordinates. `tracked` is U8: 1, or 0 for a point that was lost, whose
// row of `dst` repeats that of `points`.
//
// Places and steps are whole numbers of ticks, which are 1/128 of a pixel. So bilinear weights are
// exact in 14 bits, every sum is whole, and each decision has one right answer. To round is to take
// the nearest whole number, with halves going up.
//
// A point outside the frame is lost. Any other is rounded to ticks, and its motion starts as 0.
// Then for each level of the frames' GaussianPyramids, with replicated borders, from the last:
//
// 1. The motion is doubled. The start is the point over 2^level, rounded down.
// 2. A window of Window x Window samples is centred on the start. If it does not fit (see
//    flow_fits), the level fails. A sample has the bilinear values of the image times 32, I, and of
//    its two Scharr gradients, g, each rounded.
// 3. A is the sum of the 2x2 matrices g g'. If an eigenvalue is below FLOW_LEAST_TEXTURE times the
//    number of samples, the level fails.
// 4. Up to Iterations times:
//    a. The window is centred on start + motion in `after`, which gives samples J as for I. If it
//       does not fit, the level fails.
//    b. The step solves A step = sum of (I - J) g, in pixels. It is rounded to ticks, and added to
//       the motion.
//    c. The level is done if the step's squared length, in pixels, is at most Epsilon.
//    d. It is also done if the step undoes this level's previous one to within a tick each way.
//       Half of the step, rounded down, is then taken back.
//
// A level that fails passes on the motion as it stands. If level 0 fails, the point is lost.
//
// The Compute Library takes the same steps in F32, between whole pixels: it rounds its results. Its
// sums overflow 32 bits in large windows. It can also start from an estimate, and has other
// borders.
#ifndef ASSAY_REFERENCE_OPTICAL_FLOW_H
#define ASSAY_REFERENCE_OPTICAL_FLOW_H

#include "reference/pyramid.h"

enum {
    FLOW_TICK_BITS = 7,
    FLOW_TICKS = 1 << FLOW_TICK_BITS,
    FLOW_WEIGHT_BITS = 2 * FLOW_TICK_BITS,
    FLOW_SAMPLE_BITS = 5, // I and J are times 32, which is also the gain of the Scharr mask
    FLOW_MAX_WINDOW = 31,
    FLOW_MAX_SIDE = 1 << 15, // so that F32 holds every place exactly

    // The Compute Library's and OpenCV's 1e-4, in their units of 2^20. It keeps a step below
    // 32 * 255 / sqrt(105) pixels, or 2^17 ticks.
    FLOW_LEAST_TEXTURE = 105,
};

typedef struct {
    AssayShape shape;
    int levels, window, iterations;
    float epsilon;
    int count; // of points
    AssayTensor before, after, points, dst, tracked;
} OpticalFlow;

typedef struct {
    int x, y;
} Ticks;

// Whether the image holds the 2x2 pixels of every sample of a window, even those of no weight.
static inline bool flow_fits(AssayShape image, int window, Ticks centre) {
    const int reach = window / 2;
    return centre.x >= reach * FLOW_TICKS && centre.x < (image.width - 1 - reach) * FLOW_TICKS &&
           centre.y >= reach * FLOW_TICKS && centre.y < (image.height - 1 - reach) * FLOW_TICKS;
}

// The greatest squared length, in ticks, of a step that ends a level.
static inline int flow_small_step(const OpticalFlow *op) {
    return (int)(op->epsilon * FLOW_TICKS * FLOW_TICKS);
}

void optical_flow_reference(const void *args);

#endif
