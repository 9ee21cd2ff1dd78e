#include "worker/device/gles/units.h"

#include "worker/device/gles/qualifiers.h"
#include "worker/device/gles/textures.h"
#include "worker/device/images.h"
#include "worker/problem.h"

#include <stdlib.h>

// What a uniform's type says.
typedef struct {
    bool is_image;
    ImageKind kind;
    AssayNumberKind read_as;
} TextureType;

static bool describe_type(GLenum type, TextureType *described) {
    // Samplers and then images, by ImageKind, by AssayNumberKind.
    static const GLenum TYPES[2][3][3] = {
        {{GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D, GL_SAMPLER_2D},
         {GL_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D, GL_SAMPLER_3D},
         {GL_INT_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY, GL_SAMPLER_2D_ARRAY}},
        {{GL_INT_IMAGE_2D, GL_UNSIGNED_INT_IMAGE_2D, GL_IMAGE_2D},
         {GL_INT_IMAGE_3D, GL_UNSIGNED_INT_IMAGE_3D, GL_IMAGE_3D},
         {GL_INT_IMAGE_2D_ARRAY, GL_UNSIGNED_INT_IMAGE_2D_ARRAY, GL_IMAGE_2D_ARRAY}},
    };
    for (int i = 0; i < 2 * 3 * 3; i++) {
        *described = (TextureType){i / 9, (ImageKind)(i / 3 % 3), (AssayNumberKind)(i % 3)};
        if (TYPES[described->is_image][described->kind][described->read_as] == type)
            return true;
    }
    return false;
}

// The place of the uniform's argument; or -1, with a problem reported.
static int find_image_arg(const Variable *uniform, const Launch *launch, ImageKind kind) {
    const int place = launch->given ? find_named_arg(launch, uniform->name) : -1;
    const Given *given = place >= 0 ? &launch->given[place] : NULL;
    if (given && given->bound->passing == PASS_IMAGE && given->image.kind == kind)
        return place;
    problem_report(launch_fault(launch), "%s: the uniform %s takes a texture; give it %s(%s)",
                   given ? given->bound->origin : launch->uniforms_origin, uniform->name,
                   kind == IMAGE_2D ? "image" : image_kind_name(kind),
                   given && given->name ? given->name : "TENSOR");
    return -1;
}

// To be freed.
static char *list_formats(Formats formats) {
    char *list = NULL;
    char name[WORD_SIZE];
    for (; formats; formats &= formats - 1) {
        image_format_name(formats_first(formats), name);
        text_append(&list, " or ", "%s%s", list ? "" : "is declared as ", name);
    }
    return list;
}

// A sampler does not say how many channels it has. It is likely to have those of the shader's
// images.
static int usual_channels(const Launch *launch) {
    const Formats declared = gles_qualifiers(launch, NULL).formats;
    const int channels = declared ? formats_first(declared).channels : 1;
    return declared & ~formats_with_channels(channels) ? 1 : channels;
}

static const Image *take_image(const Variable *uniform, const Launch *launch, int place,
                               TextureType type) {
    static const char *const REASONS[] = {
        [ASSAY_SIGNED] = "needs a format of signed integers",
        [ASSAY_UNSIGNED] = "needs a format of unsigned integers",
        [ASSAY_FLOATING] = "needs a real or normalised format",
    };
    const Qualifiers qualifiers =
        type.is_image ? gles_qualifiers(launch, uniform->name) : (Qualifiers){0};
    const Formats readable = formats_read_as(type.read_as);
    char *declared = list_formats(qualifiers.formats & readable);
    // With the wrong format, an image's loads and stores are undefined, so it is never guessed.
    if (type.is_image && !declared && __builtin_popcountll(launch->given[place].image.formats) != 1)
        problem_report(launch_fault(launch),
                       "%s: the format of %s cannot be read from the source, so give its `format`",
                       launch->given[place].bound->origin, uniform->name);
    const ImageDemand demand = {
        .name = uniform->name,
        .formats = declared ? qualifiers.formats & readable : readable,
        .reason = declared ? declared : REASONS[type.read_as],
        .usual_channels = type.is_image ? 0 : usual_channels(launch),
        .is_written = type.is_image && (qualifiers.is_write_only || !qualifiers.is_read_only)};
    const Image *image = problem_pending() ? NULL : images_take(launch, place, &demand);
    free(declared);
    return image;
}

// A texture that cannot be filtered reads as zeros, with no error.
static void check_filter(const Launch *launch, const Given *given, ImageFormat format) {
    static const char FLOAT_LINEAR[] = "GL_OES_texture_float_linear";
    if (TEXEL_TYPES[format.type].read_as != ASSAY_FLOATING)
        problem_report(launch_fault(launch),
                       "%s: the image of %s holds integers, so its sampler cannot be linear",
                       given->bound->origin, given->name);
    if (format.type == TEXEL_FLOAT && find_word(gles_device->extensions, FLOAT_LINEAR) < 0)
        problem_report(STATUS_SKIPPED, "the device lacks %s", FLOAT_LINEAR);
}

static GLuint create_sampler(Sampler sampler) {
    static const GLint WRAPS[] = {
        [EDGE_CLAMP_TO_EDGE] = GL_CLAMP_TO_EDGE,
        [EDGE_CLAMP] = GL_CLAMP_TO_BORDER_EXT,
        [EDGE_REPEAT] = GL_REPEAT,
        [EDGE_MIRRORED_REPEAT] = GL_MIRRORED_REPEAT,
        [EDGE_NONE] = GL_CLAMP_TO_EDGE,
    };
    GLuint name = 0;
    gl.GenSamplers(1, &name);
    gl.SamplerParameteri(name, GL_TEXTURE_MIN_FILTER, sampler.is_linear ? GL_LINEAR : GL_NEAREST);
    gl.SamplerParameteri(name, GL_TEXTURE_MAG_FILTER, sampler.is_linear ? GL_LINEAR : GL_NEAREST);
    gl.SamplerParameteri(name, GL_TEXTURE_WRAP_S, WRAPS[sampler.edge]);
    gl.SamplerParameteri(name, GL_TEXTURE_WRAP_T, WRAPS[sampler.edge]);
    gl.SamplerParameteri(name, GL_TEXTURE_WRAP_R, WRAPS[sampler.edge]);
    if (sampler.edge == EDGE_CLAMP && gl.GetError() != GL_NO_ERROR)
        problem_report(STATUS_SKIPPED, "the device lacks GL_EXT_texture_border_clamp");
    return name;
}

bool unit_bind(Unit *unit, GLuint program, const Variable *uniform, const Launch *launch,
               GLuint index) {
    TextureType type;
    if (!describe_type(uniform->type, &type) || uniform->is_array) {
        problem_report(launch_fault(launch),
                       "%s: the uniform %s cannot be given; numbers can, and single samplers and "
                       "images that are 2D, 3D or 2DArray",
                       launch->uniforms_origin, uniform->name);
        return false;
    }
    const int place = find_image_arg(uniform, launch, type.kind);
    const Image *image = place >= 0 ? take_image(uniform, launch, place, type) : NULL;
    if (!image)
        return false;
    *unit =
        (Unit){uniform->location, index, ((const Object *)image->handle)->name,
               .target = texture_target(type.kind), .format = texture_format(image->form.format)};
    const Given *given = &launch->given[place];
    if (type.is_image)
        gl.GetUniformiv(program, uniform->location, (GLint *)&unit->index);
    else
        unit->sampler = create_sampler(given->bound->sampler);
    if (!type.is_image && given->bound->sampler.is_linear)
        check_filter(launch, given, image->form.format);
    return true;
}

void unit_set(const Unit *unit) {
    if (!unit->sampler) {
        gl.BindImageTexture(unit->index, unit->texture, 0, unit->target != GL_TEXTURE_2D, 0,
                            GL_READ_WRITE, unit->format);
        return;
    }
    gl.ActiveTexture(GL_TEXTURE0 + unit->index);
    gl.BindTexture(unit->target, unit->texture);
    gl.BindSampler(unit->index, unit->sampler);
    gl.Uniform1iv(unit->location, 1, &(GLint){(GLint)unit->index});
}

void unit_free(const Unit *unit) {
    gl.DeleteSamplers(1, &unit->sampler);
}
