#include "worker/device/gles/units.h"

#include "worker/device/gles/qualifiers.h"
#include "worker/device/gles/textures.h"
#include "worker/device/glsl/shader_images.h"
#include "worker/problem.h"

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

static const Image *take_image(const Variable *uniform, const Launch *launch, int place,
                               TextureType type) {
    ShaderImage declared = {uniform->name, type.kind, type.read_as};
    if (!shader_image_is_given(launch, place, &declared))
        return NULL;
    if (!type.is_image) {
        declared.of_all_images = gles_qualifiers(launch, NULL).formats;
        return shader_image_take(launch, place, &declared);
    }
    const Qualifiers qualifiers = gles_qualifiers(launch, uniform->name);
    declared.formats = qualifiers.formats & formats_read_as(type.read_as);
    declared.is_written = qualifiers.is_write_only || !qualifiers.is_read_only;
    // With the wrong format, an image's loads and stores are undefined, so it is never guessed.
    if (declared.formats || __builtin_popcountll(launch->given[place].image.formats) == 1)
        return shader_image_take(launch, place, &declared);
    problem_report(launch_fault(launch),
                   "%s: the format of %s cannot be read from the source, so give its `format`",
                   launch->given[place].bound->origin, uniform->name);
    return NULL;
}

// A texture that cannot be filtered reads as zeros, with no error.
static void check_filter(ImageFormat format) {
    static const char FLOAT_LINEAR[] = "GL_OES_texture_float_linear";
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
    const int place = find_named_arg(launch, uniform->name);
    const Image *image = take_image(uniform, launch, place, type);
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
        check_filter(image->form.format);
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
