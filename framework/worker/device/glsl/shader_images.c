#include "worker/device/glsl/shader_images.h"

#include "worker/problem.h"

#include <stdlib.h>

bool shader_image_is_given(const Launch *launch, int place, const ShaderImage *declared) {
    const Given *given = launch->given && place >= 0 ? &launch->given[place] : NULL;
    if (given && given->bound->passing == PASS_IMAGE && given->image.kind == declared->kind)
        return true;
    problem_report(launch_fault(launch), "%s: the uniform %s takes a texture; give it %s(%s)",
                   given ? given->bound->origin : launch->uniforms_origin, declared->name,
                   declared->kind == IMAGE_2D ? "image" : image_kind_name(declared->kind),
                   given && given->name ? given->name : "TENSOR");
    return false;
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
static int usual_channels(Formats of_all_images) {
    const int channels = of_all_images ? formats_first(of_all_images).channels : 1;
    return of_all_images & ~formats_with_channels(channels) ? 1 : channels;
}

const Image *shader_image_take(const Launch *launch, int place, const ShaderImage *declared) {
    static const char *const REASONS[] = {
        [ASSAY_SIGNED] = "needs a format of signed integers",
        [ASSAY_UNSIGNED] = "needs a format of unsigned integers",
        [ASSAY_FLOATING] = "needs a real or normalised format",
    };
    const Formats readable = formats_read_as(declared->read_as);
    char *listed = list_formats(declared->formats & readable);
    const ImageDemand demand = {.name = declared->name,
                                .formats = listed ? declared->formats & readable : readable,
                                .reason = listed ? listed : REASONS[declared->read_as],
                                .usual_channels =
                                    listed ? 0 : usual_channels(declared->of_all_images),
                                .is_written = declared->is_written};
    const Image *image = images_take(launch, place, &demand);
    free(listed);
    const Given *given = &launch->given[place];
    if (!image || !given->bound->sampler.is_linear || declared->read_as == ASSAY_FLOATING)
        return image;
    problem_report(launch_fault(launch),
                   "%s: the image of %s holds integers, so its sampler cannot be linear",
                   given->bound->origin, given->name);
    return NULL;
}
