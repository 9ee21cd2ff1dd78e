// What image operators share: scalars, colour formats, pyramids and synthetic scenes.
#ifndef ASSAY_IMAGE_H
#define ASSAY_IMAGE_H

#include <assay/random.h>
#include <assay/tensor.h>

static inline AssayTensor assay_scalar(AssayType type) {
    const AssayShape one = {1, 1, 1, 1};
    return assay_tensor(type, one);
}

// Each format's planes, and the bytes of a pixel or a pair of pixels in them.
typedef enum {
    ASSAY_RGB,    // R G B
    ASSAY_RGBA,   // R G B A
    ASSAY_GREY,   // Y
    ASSAY_YUYV,   // Y0 U Y1 V
    ASSAY_UYVY,   // U Y0 V Y1
    ASSAY_NV12,   // Y; then U V, at half the width and height
    ASSAY_NV21,   // Y; then V U, at half the width and height
    ASSAY_IYUV,   // Y; then U; then V, both at half the width and height
    ASSAY_YUV444, // Y; then U; then V
    ASSAY_FORMAT_COUNT
} AssayFormat;

#define ASSAY_ALL_FORMATS "RGB RGBA GREY YUYV UYVY NV12 NV21 IYUV YUV444"

enum { ASSAY_MAX_PLANES = 3 };

// Sample number i of a row of one channel is byte `first + i * step` of a row of this plane.
typedef struct {
    int plane, first, step;
} AssayChannel;

typedef struct {
    bool is_rgb;
    int samples[ASSAY_MAX_PLANES]; // for each pixel of a plane; 0 if there is no such plane
    AssayPair block;               // the pixels that share one U and one V
    AssayChannel channels[4];      // R G B A or Y U V, with a step of 0 for one that it lacks
} AssayFormatInfo;

extern const AssayFormatInfo assay_formats[ASSAY_FORMAT_COUNT];

// The pixels that share one sample of a channel.
static inline AssayPair assay_channel_block(AssayFormat format, int channel) {
    const AssayPair one = {1, 1};
    return channel > 0 ? assay_formats[format].block : one;
}

// What one byte of a plane stands for: a channel of the block of pixels from (x, y).
typedef struct {
    int channel, x, y;
    AssayPair block;
} AssaySample;

AssaySample assay_locate_sample(AssayFormat format, int plane, AssayPoint at);

// The shares of red and of blue in Y, by BT.709.
#define ASSAY_KR 0.2126
#define ASSAY_KB 0.0722

// Y, U or V at full range, not yet rounded.
double assay_yuv_from_rgb(int channel, const double rgb[3]);

// Planes are U8, and those that the format lacks are absent. A plane's width counts bytes: it is
// its `samples` times its pixels.
typedef struct {
    AssayFormat format;
    AssayTensor planes[ASSAY_MAX_PLANES];
} AssayImage;

// Gives the planes their shapes, by the image's format. Returns NULL, or why it cannot be this
// size.
const char *assay_define_image(AssayImage *image, AssayShape shape);

// Rows of an operator's `tensors` for the image at `offset`, named `name`, `name`1 and `name`2.
// `param` is the ASSAY_ENUM parameter that fills its format, with ASSAY_ALL_FORMATS as its choices.
// clang-format off
#define ASSAY_IMAGE(name, role, offset, param)                                   \
    {name, role, (offset) + offsetof(AssayImage, planes[0]), .format = (param)}, \
    {name "1", role, (offset) + offsetof(AssayImage, planes[1])},                \
    {name "2", role, (offset) + offsetof(AssayImage, planes[2])}
// clang-format on

enum { ASSAY_MAX_LEVELS = 12 };

// Level 0 is the largest. Those past the case's number of levels are absent.
typedef struct {
    AssayTensor levels[ASSAY_MAX_LEVELS];
} AssayPyramid;

static inline AssayShape assay_halved(AssayShape shape) {
    shape.width = assay_ceil_div(shape.width, 2);
    shape.height = assay_ceil_div(shape.height, 2);
    return shape;
}

static inline void assay_define_pyramid(AssayPyramid *pyramid, AssayType type, AssayShape shape,
                                        int count) {
    for (int i = 0; i < count; i++, shape = assay_halved(shape))
        pyramid->levels[i] = assay_tensor(type, shape);
}

// Rows of an operator's `tensors` for the pyramid at `offset`, named `name` and a level's number.
// clang-format off
#define ASSAY_PYRAMID_LEVEL(name, role, offset, i) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */ \
    {name #i, role, (offset) + (i) * sizeof(AssayTensor)}
#define ASSAY_PYRAMID(name, role, offset)                                                    \
    ASSAY_PYRAMID_LEVEL(name, role, offset, 0), ASSAY_PYRAMID_LEVEL(name, role, offset, 1),  \
    ASSAY_PYRAMID_LEVEL(name, role, offset, 2), ASSAY_PYRAMID_LEVEL(name, role, offset, 3),  \
    ASSAY_PYRAMID_LEVEL(name, role, offset, 4), ASSAY_PYRAMID_LEVEL(name, role, offset, 5),  \
    ASSAY_PYRAMID_LEVEL(name, role, offset, 6), ASSAY_PYRAMID_LEVEL(name, role, offset, 7),  \
    ASSAY_PYRAMID_LEVEL(name, role, offset, 8), ASSAY_PYRAMID_LEVEL(name, role, offset, 9),  \
    ASSAY_PYRAMID_LEVEL(name, role, offset, 10), ASSAY_PYRAMID_LEVEL(name, role, offset, 11)
// clang-format on

// Draws shapes with edges and corners on shaded, textured ground, in values from 0 to 255.
// Generators in the same state give the same scene, here moved right and down by these many pixels.
void assay_draw_moved_scene(const AssayTensor *image, AssayRandom *random, double right,
                            double down);

// A fixture's `draw` that gives a scene to each U8 input.
void assay_draw_scene(const void *args, const AssayTensor *input, AssayRandom *random);

#endif
