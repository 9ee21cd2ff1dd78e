#include "core/image_request.h"

#include <stdio.h>
#include <strings.h>

const TexelTypeInfo TEXEL_TYPES[TEXEL_TYPE_COUNT] = {
    [TEXEL_UNORM8] = {"8", 1, ASSAY_FLOATING, true, ASSAY_U8},
    [TEXEL_UNORM16] = {"16", 2, ASSAY_FLOATING, true, ASSAY_U16},
    [TEXEL_SNORM8] = {"8_snorm", 1, ASSAY_FLOATING, true, ASSAY_QASYMM8_SIGNED},
    [TEXEL_SNORM16] = {"16_snorm", 2, ASSAY_FLOATING, true, ASSAY_S16},
    [TEXEL_HALF] = {"16f", 2, ASSAY_FLOATING, false, ASSAY_F16},
    [TEXEL_FLOAT] = {"32f", 4, ASSAY_FLOATING, false, ASSAY_F32},
    [TEXEL_INT8] = {"8i", 1, ASSAY_SIGNED, false, ASSAY_QASYMM8_SIGNED},
    [TEXEL_INT16] = {"16i", 2, ASSAY_SIGNED, false, ASSAY_S16},
    [TEXEL_INT32] = {"32i", 4, ASSAY_SIGNED, false, ASSAY_S32},
    [TEXEL_UINT8] = {"8ui", 1, ASSAY_UNSIGNED, false, ASSAY_U8},
    [TEXEL_UINT16] = {"16ui", 2, ASSAY_UNSIGNED, false, ASSAY_U16},
    [TEXEL_UINT32] = {"32ui", 4, ASSAY_UNSIGNED, false, ASSAY_U32},
};

const char *image_kind_name(ImageKind kind) {
    static const char *const NAMES[] = {"image2d", "image3d", "image2d_array", "image1d",
                                        "image1d_buffer"};
    return NAMES[kind];
}

int image_dimensions(ImageKind kind) {
    return kind == IMAGE_2D ? 2 : kind == IMAGE_3D || kind == IMAGE_2D_ARRAY ? 3 : 1;
}

// A set has a run of bits for each number of channels, and in each run a bit for each type.
static Formats only(TexelType type, int channels) {
    return (Formats)1 << (channels / 2 * TEXEL_TYPE_COUNT + (int)type);
}

ImageFormat formats_first(Formats formats) {
    const int bit = __builtin_ctzll(formats);
    return (ImageFormat){(TexelType)(bit % TEXEL_TYPE_COUNT), 1 << bit / TEXEL_TYPE_COUNT};
}

Formats formats_of_type(TexelType type) {
    return only(type, 1) | only(type, 2) | only(type, 4);
}

Formats formats_with_channels(int channels) {
    Formats formats = 0;
    for (TexelType type = 0; type < TEXEL_TYPE_COUNT; type++)
        formats |= only(type, channels);
    return formats;
}

Formats formats_read_as(AssayNumberKind kind) {
    Formats formats = 0;
    for (TexelType type = 0; type < TEXEL_TYPE_COUNT; type++)
        formats |= TEXEL_TYPES[type].read_as == kind ? formats_of_type(type) : 0;
    return formats;
}

Formats formats_named(const char *name) {
    for (int channels = 4; channels > 0; channels /= 2) {
        if (strncasecmp(name, "rgba", (size_t)channels) != 0)
            continue;
        if (!name[channels])
            return formats_with_channels(channels);
        for (TexelType type = 0; type < TEXEL_TYPE_COUNT; type++)
            if (strcasecmp(name + channels, TEXEL_TYPES[type].suffix) == 0)
                return only(type, channels);
    }
    return 0;
}

void image_format_name(ImageFormat format, char name[WORD_SIZE]) {
    snprintf(name, WORD_SIZE, "%.*s%s", format.channels, "rgba", TEXEL_TYPES[format.type].suffix);
}
