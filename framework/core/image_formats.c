#include <assay/image.h>

#include <limits.h>

const AssayFormatInfo assay_formats[ASSAY_FORMAT_COUNT] = {
    [ASSAY_RGB] = {true, {3}, {1, 1}, {{0, 0, 3}, {0, 1, 3}, {0, 2, 3}}},
    [ASSAY_RGBA] = {true, {4}, {1, 1}, {{0, 0, 4}, {0, 1, 4}, {0, 2, 4}, {0, 3, 4}}},
    [ASSAY_GREY] = {false, {1}, {1, 1}, {{0, 0, 1}}},
    [ASSAY_YUYV] = {false, {2}, {2, 1}, {{0, 0, 2}, {0, 1, 4}, {0, 3, 4}}},
    [ASSAY_UYVY] = {false, {2}, {2, 1}, {{0, 1, 2}, {0, 0, 4}, {0, 2, 4}}},
    [ASSAY_NV12] = {false, {1, 2}, {2, 2}, {{0, 0, 1}, {1, 0, 2}, {1, 1, 2}}},
    [ASSAY_NV21] = {false, {1, 2}, {2, 2}, {{0, 0, 1}, {1, 1, 2}, {1, 0, 2}}},
    [ASSAY_IYUV] = {false, {1, 1, 1}, {2, 2}, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    [ASSAY_YUV444] = {false, {1, 1, 1}, {1, 1}, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
};

static bool holds(AssayChannel channel, int plane, int x) {
    return channel.plane == plane && x % channel.step == channel.first;
}

AssaySample assay_locate_sample(AssayFormat format, int plane, AssayPoint at) {
    const AssayChannel *channels = assay_formats[format].channels;
    int channel = 0;
    while (!holds(channels[channel], plane, at.x))
        channel++;
    const AssayPair block = assay_channel_block(format, channel);
    return (AssaySample){channel, at.x / channels[channel].step * block.width, at.y * block.height,
                         block};
}

double assay_yuv_from_rgb(int channel, const double rgb[3]) {
    const double luma = rgb[1] + ASSAY_KR * (rgb[0] - rgb[1]) + ASSAY_KB * (rgb[2] - rgb[1]);
    if (channel == 0)
        return luma;
    return 128 + (channel == 1 ? (rgb[2] - luma) / (2 - 2 * ASSAY_KB)
                               : (rgb[0] - luma) / (2 - 2 * ASSAY_KR));
}

const char *assay_define_image(AssayImage *image, AssayShape shape) {
    const AssayFormatInfo *format = &assay_formats[image->format];
    if (shape.channels != 1 || shape.batches != 1)
        return "Shape is an image's width and height alone, since its format gives the channels";
    if (shape.width % format->block.width)
        return "YUYV, UYVY, NV12, NV21 and IYUV need an even width";
    if (shape.height % format->block.height)
        return "NV12, NV21 and IYUV need an even height";
    if (shape.width > INT_MAX / format->samples[0])
        return "the image is too wide";
    for (int i = 0; i < ASSAY_MAX_PLANES && format->samples[i]; i++) {
        const AssayPair block = i ? format->block : (AssayPair){1, 1};
        const int bytes = shape.width / block.width * format->samples[i];
        image->planes[i] =
            assay_tensor(ASSAY_U8, (AssayShape){bytes, shape.height / block.height, 1, 1});
        image->planes[i].samples = format->samples[i];
    }
    return NULL;
}
