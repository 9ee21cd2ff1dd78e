// How a window slides over the planes of a layer's input.
#ifndef ASSAY_REFERENCE_WINDOW_H
#define ASSAY_REFERENCE_WINDOW_H

#include <assay/tensor.h>

typedef struct {
    AssayPair kernel, stride, dilation;
    AssayPad pad;
} Window;

// The size of the window from its first tap to its last, with dilation.
static inline AssayPair window_reach(const Window *window) {
    return (AssayPair){(window->kernel.width - 1) * window->dilation.width + 1,
                       (window->kernel.height - 1) * window->dilation.height + 1};
}

// How many positions the window takes along each axis, rounded down. It is 0 if the window does not
// fit.
static inline AssayPair window_places(const Window *window, AssayShape input) {
    const AssayPair reach = window_reach(window);
    const int across = input.width + window->pad.left + window->pad.right - reach.width;
    const int down = input.height + window->pad.top + window->pad.bottom - reach.height;
    return (AssayPair){across < 0 ? 0 : across / window->stride.width + 1,
                       down < 0 ? 0 : down / window->stride.height + 1};
}

// The input's column or row under a tap, with the window at a place. It may lie in the padding.
static inline int window_column(const Window *window, int place, int tap) {
    return place * window->stride.width - window->pad.left + tap * window->dilation.width;
}

static inline int window_row(const Window *window, int place, int tap) {
    return place * window->stride.height - window->pad.top + tap * window->dilation.height;
}

static inline int window_taps(const Window *window) {
    return window->kernel.width * window->kernel.height;
}

#endif
