// What a manifest asks of an image or a sampler on a device, and the formats that an image can
// have.
#ifndef ASSAY_CORE_IMAGE_REQUEST_H
#define ASSAY_CORE_IMAGE_REQUEST_H

#include "core/base.h"

#include <assay/gpu.h>

typedef enum { IMAGE_2D, IMAGE_3D, IMAGE_2D_ARRAY, IMAGE_1D, IMAGE_1D_BUFFER } ImageKind;

// OpenCL's names for them, in that order.
#define IMAGE_KINDS "image2d image3d image2d_array image1d image1d_buffer"

const char *image_kind_name(ImageKind kind);
int image_dimensions(ImageKind kind);

// How each channel of a texel is stored.
typedef enum {
    TEXEL_UNORM8,
    TEXEL_UNORM16,
    TEXEL_SNORM8,
    TEXEL_SNORM16,
    TEXEL_HALF,
    TEXEL_FLOAT,
    TEXEL_INT8,
    TEXEL_INT16,
    TEXEL_INT32,
    TEXEL_UINT8,
    TEXEL_UINT16,
    TEXEL_UINT32,
    TEXEL_TYPE_COUNT
} TexelType;

typedef struct {
    const char *suffix; // of a format's name
    int size;
    AssayNumberKind read_as;
    bool is_normalised;
    AssayType stored_as;
} TexelTypeInfo;

extern const TexelTypeInfo TEXEL_TYPES[TEXEL_TYPE_COUNT];

typedef struct {
    TexelType type;
    int channels; // 1, 2 or 4
} ImageFormat;

// A set of formats, with a bit for each.
typedef uint64_t Formats;

#define ANY_FORMAT (((Formats)1 << 3 * TEXEL_TYPE_COUNT) - 1)

Formats formats_of_type(TexelType type);
Formats formats_with_channels(int channels);
Formats formats_read_as(AssayNumberKind kind);

// Names are those of GLSL, such as r8, rgba16f and rg32ui. One without a type, such as rgba, stands
// for all types. Any other name gives the empty set.
Formats formats_named(const char *name);

// The set must not be empty.
ImageFormat formats_first(Formats formats);

void image_format_name(ImageFormat format, char name[WORD_SIZE]);

static inline int texel_size(ImageFormat format) {
    return format.channels * TEXEL_TYPES[format.type].size;
}

typedef enum {
    EDGE_CLAMP_TO_EDGE,
    EDGE_CLAMP,
    EDGE_REPEAT,
    EDGE_MIRRORED_REPEAT,
    EDGE_NONE
} SamplerEdge;

typedef struct {
    SamplerEdge edge;
    bool is_linear;
    bool is_normalised; // coordinates run from 0 to 1
} Sampler;

// The letters of a tensor's dimensions, fastest first.
#define DIMENSION_LETTERS "WHCN"

// All zeros ask for a 2D image, and leave the rest to the tensor and the kernel.
typedef struct {
    ImageKind kind;
    Formats formats;
    char pack;     // the letter of the dimension along which a texel's elements lie
    char order[5]; // the letters of all four, slowest first
    int size[3];   // in texels
} ImageRequest;

#endif
