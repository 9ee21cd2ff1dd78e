// Each pair of formats gets a loop of its own, which loads, converts and stores in registers.
#include "reference/color_convert.h"

#include "kernels/simd/image/color_space.h"

// Resamples U or V from the chroma subsampling of `from` to that of `to`. If neither format
// subsamples rows, `other` is `own`.
SPECIALISED vu8 resampled(AssayFormat from, AssayFormat to, int channel, Pixels own, Pixels other) {
    const vu8 given = own.channels[channel];
    if (from == ASSAY_GREY)
        return shares_columns(to) ? (vu8)s16_splat(NO_COLOUR) : u8_splat(NO_COLOUR);
    if (from == ASSAY_YUV444)
        return (vu8)times(block_sums(channel, own, other), 0.25);
    if (!shares_columns(to))
        return doubled((vs16)given);
    if (shares_rows(to) && !shares_rows(from))
        return (vu8)times((vs16)given + (vs16)other.channels[channel], 0.5);
    return given;
}

// `other` is the row that shares U and V with `own` in the format `to`, or else `own` again.
SPECIALISED vu8 converted(AssayFormat from, AssayFormat to, int channel, Pixels own, Pixels other) {
    if (is_rgb(from) && is_rgb(to))
        return own.channels[channel];
    if (is_rgb(from))
        return channel > 0 && shares_columns(to) ? (vu8)shared_from_rgb(channel, own, other)
                                                 : yuv_from_rgb(channel, own);
    if (is_rgb(to) && from != ASSAY_GREY)
        return rgb_from_yuv(channel, own, shares_columns(from));
    return is_rgb(to) || channel == 0 ? own.channels[0] : resampled(from, to, channel, own, other);
}

SPECIALISED Pixels convert(AssayFormat from, AssayFormat to, Pixels own, Pixels other) {
    return (Pixels){{converted(from, to, 0, own, other), converted(from, to, 1, own, other),
                     converted(from, to, 2, own, other)}};
}

// One row, or two if either format shares U and V between them.
typedef struct {
    ImageRow src[2], dst[2];
} Strip;

SPECIALISED void convert_vector(AssayFormat from, AssayFormat to, const Strip *strip, ptrdiff_t x) {
    const bool has_lower = shares_rows(from) || shares_rows(to);
    const Pixels upper = pixels_load(from, strip->src[0], x);
    Pixels lower = has_lower ? pixels_load(from, strip->src[1], x) : upper;
    if (shares_rows(from)) // lets the compiler share the two rows' work on U and V
        lower = (Pixels){{lower.channels[0], upper.channels[1], upper.channels[2]}};
    pixels_store(to, strip->dst[0], x, convert(from, to, upper, shares_rows(to) ? lower : upper),
                 false);
    if (has_lower)
        pixels_store(to, strip->dst[1], x, convert(from, to, lower, lower), true);
}

// The width is at least one vector. The last vector overlaps the one before.
SPECIALISED void convert_strip(AssayFormat from, AssayFormat to, const Strip *given, int width) {
    const Strip strip = *given; // a local copy, which the stores cannot alias
    const ptrdiff_t last = width - U8_LANES;
    for (ptrdiff_t x = 0; x < width && from != to; x += U8_LANES)
        convert_vector(from, to, &strip, x < last ? x : last);
}

typedef void Converter(const Strip *strip, int width);

// clang-format off
#define FOR_EACH_TARGET(make, from)                                      \
    make(from, RGB) make(from, RGBA) make(from, GREY) make(from, YUYV)   \
    make(from, UYVY) make(from, NV12) make(from, NV21) make(from, IYUV) make(from, YUV444)
#define FOR_EACH_PAIR(make)                                                             \
    FOR_EACH_TARGET(make, RGB) FOR_EACH_TARGET(make, RGBA) FOR_EACH_TARGET(make, GREY)  \
    FOR_EACH_TARGET(make, YUYV) FOR_EACH_TARGET(make, UYVY) FOR_EACH_TARGET(make, NV12) \
    FOR_EACH_TARGET(make, NV21) FOR_EACH_TARGET(make, IYUV) FOR_EACH_TARGET(make, YUV444)
#define CONVERTER(from, to)                                       \
    static void from##_to_##to(const Strip *strip, int width) {   \
        convert_strip(ASSAY_##from, ASSAY_##to, strip, width);    \
    }
#define TABLE_ENTRY(from, to) [ASSAY_##from][ASSAY_##to] = from##_to_##to,

FOR_EACH_PAIR(CONVERTER)

static Converter *const CONVERTERS[][ASSAY_FORMAT_COUNT] = {FOR_EACH_PAIR(TABLE_ENTRY)};
// clang-format on

static int strip_height(const ColorConvert *op) {
    return shares_rows(op->src.format) || shares_rows(op->dst.format) ? 2 : 1;
}

static inline ImageRow image_row(const AssayImage *image, int y) {
    ImageRow row = {{0}};
    for (int i = 0; i < ASSAY_MAX_PLANES && image->planes[i].shape.width; i++) {
        const int shared = i > 0 && shares_rows(image->format);
        row.planes[i] = (uint8_t *)image->planes[i].data + (y >> shared) * image->planes[i].stride;
    }
    return row;
}

static void copy_row(const AssayImage *image, ImageRow to, ImageRow from, int planes) {
    for (int i = 0; i < planes && image->planes[i].shape.width; i++)
        memcpy(to.planes[i], from.planes[i], (size_t)image->planes[i].shape.width);
}

// An image that is narrower than a vector is converted through padded buffers.
static void convert_narrow(const ColorConvert *op, Converter *converter, const Strip *strip) {
    assert(op->shape.width < U8_LANES);
    uint8_t in[2][ASSAY_MAX_PLANES][4 * U8_LANES] = {{{0}}};
    uint8_t out[2][ASSAY_MAX_PLANES][4 * U8_LANES];
    Strip wide;
    for (int i = 0; i < strip_height(op); i++) {
        wide.src[i] = (ImageRow){{in[i][0], in[i][1], in[i][2]}};
        wide.dst[i] = (ImageRow){{out[i][0], out[i][1], out[i][2]}};
        copy_row(&op->src, wide.src[i], strip->src[i], ASSAY_MAX_PLANES);
    }
    converter(&wide, U8_LANES);
    for (int i = 0; i < strip_height(op); i++)
        copy_row(&op->dst, strip->dst[i], wide.dst[i],
                 i > 0 && shares_rows(op->dst.format) ? 1 : ASSAY_MAX_PLANES);
}

static void convert_strips(const AssayCall *call, AssayRange strips) {
    const ColorConvert *op = call->args;
    Converter *converter = CONVERTERS[op->src.format][op->dst.format];
    const int height = strip_height(op);
    Strip strip = {0};
    for (int y = strips.first * height; y < strips.end * height; y += height) {
        for (int i = 0; i < height; i++) {
            strip.src[i] = image_row(&op->src, y + i);
            strip.dst[i] = image_row(&op->dst, y + i);
        }
        if (op->shape.width >= U8_LANES)
            converter(&strip, op->shape.width);
        else
            convert_narrow(op, converter, &strip);
    }
}

static void run(const AssayCall *call) {
    const ColorConvert *op = call->args;
    assert(op->src.format != op->dst.format && op->shape.height % strip_height(op) == 0);
    assay_parallel(call, op->shape.height / strip_height(op), convert_strips);
}

ASSAY_KERNELS({"ColorConvert", BACKEND, "default", .run = run, .tile = {U8_LANES}})
