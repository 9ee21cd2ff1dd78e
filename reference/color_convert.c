#include "reference/color_convert.h"

enum { ALPHA = 3, NO_COLOUR = 128 };

// The planes of `dst` follow those of `src` among the operator's tensors.
static AssaySample sample_at(const ColorConvert *op, int tensor, AssayPoint at) {
    return assay_locate_sample(op->dst.format, tensor - ASSAY_MAX_PLANES, at);
}

static double stored_value(const AssayImage *image, int channel, int x, int y) {
    const AssayFormatInfo *format = &assay_formats[image->format];
    const AssayChannel place = format->channels[channel];
    if (place.step == 0)
        return NO_COLOUR;
    const AssayPair block = assay_channel_block(image->format, channel);
    return assay_get(&image->planes[place.plane],
                     (AssayPoint){place.first + x / block.width * place.step, y / block.height});
}

static double rgb_from_yuv(int channel, const double yuv[3]) {
    const double red = yuv[0] + (2 - 2 * ASSAY_KR) * (yuv[2] - NO_COLOUR);
    const double blue = yuv[0] + (2 - 2 * ASSAY_KB) * (yuv[1] - NO_COLOUR);
    const double green = (yuv[0] - ASSAY_KR * red - ASSAY_KB * blue) / (1 - ASSAY_KR - ASSAY_KB);
    const double rgb[] = {red, green, blue};
    return rgb[channel];
}

static bool changes_space(const ColorConvert *op) {
    return assay_formats[op->src.format].is_rgb != assay_formats[op->dst.format].is_rgb;
}

static double converted_value(const ColorConvert *op, int channel, int x, int y) {
    if (!changes_space(op))
        return stored_value(&op->src, channel, x, y);
    double given[3];
    for (int i = 0; i < 3; i++)
        given[i] = stored_value(&op->src, i, x, y);
    return assay_formats[op->src.format].is_rgb ? assay_yuv_from_rgb(channel, given)
                                                : rgb_from_yuv(channel, given);
}

double color_convert_element(const void *args, int tensor, AssayPoint at) {
    const ColorConvert *op = args;
    const AssaySample sample = sample_at(op, tensor, at);
    if (sample.channel == ALPHA)
        return UINT8_MAX;
    double sum = 0;
    for (int down = 0; down < sample.block.height; down++)
        for (int right = 0; right < sample.block.width; right++)
            sum += converted_value(op, sample.channel, sample.x + right, sample.y + down);
    return sum / (sample.block.width * sample.block.height);
}

// The tolerance of 1 is this 0.5, plus the 0.5 that the framework allows for rounding to U8.
double color_convert_bound(const void *args, const AssayElement *element) {
    const ColorConvert *op = args;
    const AssaySample sample = sample_at(op, element->tensor, element->at);
    if (sample.channel == ALPHA || op->src.format == ASSAY_GREY)
        return 0;
    const AssayPair given = assay_channel_block(op->src.format, sample.channel);
    const bool is_mean = sample.block.width > given.width || sample.block.height > given.height;
    return changes_space(op) || is_mean ? 0.5 : 0;
}
