#include "worker/device/image_forms.h"

#include "core/tensor.h"
#include "worker/problem.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char USUAL_ORDER[] = "NCHW";

// All that goes into the choice of a form.
typedef struct {
    const Launch *launch;
    const Given *given; // or NULL
    const AssayTensor *tensor;
    const ImageRequest *request;
    const ImageDemand *demand;
    bool is_memory;
} Choice;

// The format continues a sentence about the image. Returns false.
ASSAY_PRINTF(2) static bool refuse(const Choice *choice, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *cause = text_vformat(format, args);
    va_end(args);
    const Given *given = choice->given;
    problem_report(launch_fault(choice->launch), "%s: the image of %s %s",
                   given ? given->bound->origin : choice->launch->args_origin,
                   given ? given->name : "a tensor", cause);
    free(cause);
    return false;
}

// The formats whose channels hold the type's values as they are, or scaled to a range of 1.
static Formats formats_storing(AssayType type, bool is_normalised) {
    const AssayType stored = type == ASSAY_QASYMM8 ? ASSAY_U8 : type;
    Formats formats = 0;
    for (TexelType texel = 0; texel < TEXEL_TYPE_COUNT; texel++)
        if (TEXEL_TYPES[texel].stored_as == stored &&
            TEXEL_TYPES[texel].is_normalised == is_normalised)
            formats |= formats_of_type(texel);
    return formats;
}

// A kernel may take the bits of any elements as whole numbers, several to a channel.
static bool holds_bits(TexelType texel, AssayType type) {
    return TEXEL_TYPES[texel].read_as != ASSAY_FLOATING &&
           TEXEL_TYPES[texel].size % assay_types[type].size == 0;
}

static Formats prefer(Formats formats, Formats better) {
    return formats & better ? formats & better : formats;
}

static bool has_one_type(Formats formats) {
    return !(formats & ~formats_of_type(formats_first(formats).type));
}

// Narrows the formats to those that suit the tensor's type, which may leave none.
static Formats formats_for_tensor(const Choice *choice, Formats formats) {
    const AssayType type = choice->tensor->type;
    const Formats exact = formats & formats_storing(type, false);
    const Formats scaled = formats & formats_storing(type, true);
    if (exact || scaled)
        return exact ? exact : scaled;
    return has_one_type(formats) && holds_bits(formats_first(formats).type, type) ? formats : 0;
}

static bool choose_format(const Choice *choice, ImageFormat *format) {
    const ImageDemand *demand = choice->demand;
    const Formats asked = choice->request->formats ? choice->request->formats : ANY_FORMAT;
    const char *type = assay_types[choice->tensor->type].name;
    char name[WORD_SIZE];
    image_format_name(formats_first(asked), name);
    if (!has_one_type(asked))
        name[formats_first(asked).channels] = '\0';
    Formats formats = asked & demand->formats;
    if (!formats)
        return refuse(choice, "has the format %s, but %s %s", name, demand->name, demand->reason);
    if (!choice->is_memory && !formats_for_tensor(choice, asked))
        return refuse(choice, "has the format %s, which cannot hold %s elements", name, type);
    if (!choice->is_memory && !(formats = formats_for_tensor(choice, formats)))
        return refuse(choice, "holds %s elements, but %s %s; keep such cases out with `requires`",
                      type, demand->name, demand->reason);
    const int channels = choice->request->pack ? 4 : demand->usual_channels;
    formats = channels ? prefer(formats, formats_with_channels(channels)) : formats;
    if (__builtin_popcountll(formats) != 1)
        return refuse(choice, "needs a whole `format`, such as rgba32f or r8ui, since the source "
                              "does not tell which");
    *format = formats_first(formats);
    return true;
}

static int elements_in_texel(const ImageForm *form, const AssayTensor *tensor) {
    return texel_size(form->format) / assay_types[tensor->type].size;
}

static int axis_of(char letter) {
    return (int)(strchr(DIMENSION_LETTERS, letter) - DIMENSION_LETTERS);
}

// How many texels lie along the dimension that comes `rank`-th in the image, fastest first.
static int texels_along(const ImageForm *form, const AssayTensor *tensor, int rank) {
    const AssayShape shape = tensor->shape;
    const int extents[] = {shape.width, shape.height, shape.channels, shape.batches};
    const char letter = form->order[3 - rank];
    return assay_ceil_div(extents[axis_of(letter)],
                          letter == form->pack ? elements_in_texel(form, tensor) : 1);
}

// The last dimension of the image takes all that remain of the tensor's.
static void find_usual_size(const ImageForm *form, const AssayTensor *tensor, int size[3]) {
    size[0] = size[1] = size[2] = 1;
    if (form->is_flat)
        size[0] =
            assay_ceil_div((int)assay_elements(tensor->shape), elements_in_texel(form, tensor));
    const int last = assay_clamp(image_dimensions(form->kind) - 1, 0, 2);
    for (int rank = 0; rank < 4 && !form->is_flat; rank++)
        size[assay_min(rank, last)] *= texels_along(form, tensor, rank);
}

static double texel_count(const int size[3]) {
    return (double)size[0] * size[1] * size[2];
}

static bool fit_tensor(const Choice *choice, ImageForm *form) {
    int usual[3];
    find_usual_size(form, choice->tensor, usual);
    if (!choice->request->size[0])
        memcpy(form->size, usual, sizeof usual);
    if (texel_count(form->size) < texel_count(usual))
        return refuse(choice, "has a `size` of %.0f texels, and its elements fill %.0f",
                      texel_count(form->size), texel_count(usual));
    return true;
}

static bool fit_memory(const Choice *choice, ImageForm *form) {
    const int bytes = choice->tensor->shape.width;
    if (!choice->request->size[0] && image_dimensions(form->kind) > 1)
        return refuse(choice, "needs a `size`, since memory has no shape");
    if (!choice->request->size[0])
        form->size[0] = assay_max(bytes / texel_size(form->format), 1);
    const double needed = texel_count(form->size) * texel_size(form->format);
    if (needed > bytes)
        return refuse(choice, "takes %.0f bytes, and that memory has %d", needed, bytes);
    return true;
}

bool image_form_choose(const Launch *launch, int arg, const ImageRequest *request,
                       const ImageDemand *demand, ImageForm *form) {
    const Given *given = launch->given ? &launch->given[arg] : NULL;
    const Choice choice = {launch,  given,  launch->args[arg].tensor,
                           request, demand, given && given->bound->memory >= 0};
    if (!choice.tensor)
        return refuse(&choice, "cannot be made, since this case has no such tensor; keep such "
                               "cases out with `requires`");
    *form = (ImageForm){.kind = request->kind,
                        .is_flat = !request->pack && !*request->order &&
                                   (request->size[0] || image_dimensions(request->kind) == 1),
                        .pack = request->pack ? request->pack : 'W'};
    memcpy(form->order, *request->order ? request->order : USUAL_ORDER, sizeof form->order);
    for (int i = 0; i < 3; i++)
        form->size[i] = assay_max(request->size[i], 1);
    return choose_format(&choice, &form->format) &&
           (choice.is_memory ? fit_memory(&choice, form) : fit_tensor(&choice, form));
}

bool image_forms_equal(const ImageForm *a, const ImageForm *b) {
    return a->kind == b->kind && a->format.type == b->format.type &&
           a->format.channels == b->format.channels && !memcmp(a->size, b->size, sizeof a->size) &&
           a->is_flat == b->is_flat && a->pack == b->pack && text_equal(a->order, b->order);
}

size_t image_bytes(const ImageForm *form) {
    const double bytes = texel_count(form->size) * texel_size(form->format);
    return bytes < (double)SSIZE_MAX ? (size_t)bytes : SSIZE_MAX;
}

bool image_is_plain(const ImageForm *form, const AssayTensor *tensor) {
    const bool keeps_order = text_equal(form->order, USUAL_ORDER) &&
                             (form->pack == 'W' || elements_in_texel(form, tensor) == 1);
    return keeps_order && assay_is_dense(tensor) && image_bytes(form) == assay_bytes(tensor);
}

// The place of an element in the image, counted in elements.
static size_t place_in_image(const ImageForm *form, const AssayTensor *tensor,
                             const size_t strides[4], AssayPoint at) {
    const int coordinates[] = {at.x, at.y, at.z, at.n};
    const int packed = axis_of(form->pack);
    const int lanes = form->is_flat ? 1 : elements_in_texel(form, tensor);
    size_t texel = 0;
    for (int axis = 0; axis < 4; axis++)
        texel += (size_t)(coordinates[axis] / (axis == packed ? lanes : 1)) * strides[axis];
    return texel * (size_t)lanes + (size_t)(coordinates[packed] % lanes);
}

void image_pack(const ImageForm *form, const AssayTensor *tensor, char *texels, bool back) {
    size_t strides[4] = {0};
    for (size_t rank = 0, stride = 1; rank < 4; rank++) {
        strides[axis_of(form->order[3 - rank])] = stride;
        stride *= (size_t)(form->is_flat && rank == 0 ? tensor->shape.width
                                                      : texels_along(form, tensor, (int)rank));
    }
    const size_t size = (size_t)assay_types[tensor->type].size;
    for (int row = 0; row < assay_rows(tensor->shape); row++) {
        char *element = assay_row(tensor, row);
        for (AssayPoint at = assay_row_start(tensor->shape, row); at.x < tensor->shape.width;
             at.x++, element += size) {
            char *place = texels + place_in_image(form, tensor, strides, at) * size;
            memcpy(back ? element : place, back ? place : element, size);
        }
    }
}
