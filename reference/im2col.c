#include "reference/im2col.h"

double im2col_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Im2Col *op = args;
    const Window *window = &op->window;
    const int taps = window_taps(window);
    const int channels = op->shape.channels;
    if (at.x == taps * channels)
        return 1;
    const int tap = op->layout == ASSAY_NCHW ? at.x % taps : at.x / channels;
    const int channel = op->layout == ASSAY_NCHW ? at.x / taps : at.x % channels;
    const int x = window_column(window, at.y % op->places.width, tap % window->kernel.width);
    const int y = window_row(window, at.y / op->places.width, tap / window->kernel.width);
    if (x < 0 || x >= op->shape.width || y < 0 || y >= op->shape.height)
        return op->src.zero_point;
    return assay_get_logical(&op->src, (AssayPoint){x, y, channel, at.z});
}
