// Loads and stores a vector of pixels in any colour format. The format must be a compile-time
// constant.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_COLOR_PIXELS_H
#define ASSAY_KERNELS_SIMD_IMAGE_COLOR_PIXELS_H

#include "kernels/simd/interleave.h"

#include <assay/image.h>

// These three repeat assay_formats in a form that the compiler can fold.
SPECIALISED bool is_rgb(AssayFormat format) {
    return format == ASSAY_RGB || format == ASSAY_RGBA;
}

SPECIALISED bool shares_rows(AssayFormat format) {
    return format == ASSAY_NV12 || format == ASSAY_NV21 || format == ASSAY_IYUV;
}

SPECIALISED bool shares_columns(AssayFormat format) {
    return shares_rows(format) || format == ASSAY_YUYV || format == ASSAY_UYVY;
}

// The channels are R G B or Y U V. If two columns share U and V, each of those takes a 16-bit lane.
typedef struct {
    vu8 channels[3];
} Pixels;

// Where one row of pixels starts in each plane.
typedef struct {
    uint8_t *planes[ASSAY_MAX_PLANES];
} ImageRow;

SPECIALISED Pixels with_chroma_pairs(vu8 luma, vu8 pairs, bool v_is_first) {
    const vu8 first = (vu8)((vu16)pairs & 0xFF);
    const vu8 second = (vu8)((vu16)pairs >> 8);
    return (Pixels){{luma, v_is_first ? second : first, v_is_first ? first : second}};
}

SPECIALISED vu8 chroma_pairs(Pixels pixels, bool v_is_first) {
    return (vu8)((vu16)pixels.channels[1 + v_is_first] | (vu16)pixels.channels[2 - v_is_first]
                                                             << 8);
}

SPECIALISED Pixels pixels_load(AssayFormat format, ImageRow row, ptrdiff_t x) {
    vu8 samples[4];
    if (is_rgb(format)) {
        const int count = format == ASSAY_RGB ? 3 : 4;
        u8_load_interleaved(count, row.planes[0] + count * x, samples);
        return (Pixels){{samples[0], samples[1], samples[2]}};
    }
    if (format == ASSAY_YUYV || format == ASSAY_UYVY) {
        u8_load_interleaved(2, row.planes[0] + 2 * x, samples);
        return with_chroma_pairs(samples[format == ASSAY_UYVY], samples[format == ASSAY_YUYV],
                                 false);
    }
    const vu8 luma = u8_load(row.planes[0] + x);
    if (format == ASSAY_GREY)
        return (Pixels){{luma}};
    if (format == ASSAY_YUV444)
        return (Pixels){{luma, u8_load(row.planes[1] + x), u8_load(row.planes[2] + x)}};
    if (format == ASSAY_IYUV)
        return (Pixels){{luma, (vu8)s16_load_bytes(row.planes[1] + (x >> 1)),
                         (vu8)s16_load_bytes(row.planes[2] + (x >> 1))}};
    return with_chroma_pairs(luma, u8_load(row.planes[1] + x), format == ASSAY_NV21);
}

// If two rows share U and V, only the upper one stores them.
SPECIALISED void pixels_store(AssayFormat format, ImageRow row, ptrdiff_t x, Pixels pixels,
                              bool is_lower) {
    const vu8 *channels = pixels.channels;
    if (is_rgb(format)) {
        const int count = format == ASSAY_RGB ? 3 : 4;
        const vu8 samples[] = {channels[0], channels[1], channels[2], u8_splat(UINT8_MAX)};
        u8_store_interleaved(count, row.planes[0] + count * x, samples);
        return;
    }
    if (format == ASSAY_YUYV || format == ASSAY_UYVY) {
        const vu8 samples[] = {channels[0], chroma_pairs(pixels, false), channels[0]};
        u8_store_interleaved(2, row.planes[0] + 2 * x, samples + (format == ASSAY_UYVY));
        return;
    }
    u8_store(row.planes[0] + x, channels[0]);
    if (format == ASSAY_YUV444) {
        u8_store(row.planes[1] + x, channels[1]);
        u8_store(row.planes[2] + x, channels[2]);
    } else if (format == ASSAY_IYUV && !is_lower) {
        s16_store_bytes(row.planes[1] + (x >> 1), (vs16)channels[1]);
        s16_store_bytes(row.planes[2] + (x >> 1), (vs16)channels[2]);
    } else if (shares_rows(format) && !is_lower) {
        u8_store(row.planes[1] + x, chroma_pairs(pixels, format == ASSAY_NV21));
    }
}

#endif
