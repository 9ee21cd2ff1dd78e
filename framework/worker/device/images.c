#include "worker/device/images.h"

#include "core/tensor.h"
#include "worker/problem.h"

#include <stdlib.h>

static bool share_memory(const AssayTensor *a, const AssayTensor *b) {
    return a->buffer == b->buffer && tensor_byte_offset(a) == tensor_byte_offset(b);
}

bool image_is_view(const Image *image) {
    return image->form.kind == IMAGE_1D_BUFFER && !image->staging;
}

static bool was_written(const Images *images, const AssayTensor *tensor) {
    for (int i = 0; i < images->written_count; i++)
        if (share_memory(&images->written[i], tensor))
            return true;
    return false;
}

// `writer` is the image that has the new data, or NULL if the buffer has.
static void note_write(Images *images, const AssayTensor *tensor, const Image *writer) {
    if (!was_written(images, tensor))
        APPEND(images->written, images->written_count, *tensor);
    for (int i = 0; i < images->count; i++)
        if (share_memory(&images->all[i]->tensor, tensor))
            images->all[i]->is_stale = images->all[i] != writer;
}

static void update_buffer(Images *images, const AssayTensor *tensor) {
    for (int i = 0; i < images->count; i++) {
        Image *image = images->all[i];
        if (!image->is_dirty || !share_memory(&image->tensor, tensor))
            continue;
        APPEND(images->due, images->due_count, ((ImageCopy){image, true}));
        image->is_dirty = false;
    }
}

static void update_image(Images *images, Image *image) {
    update_buffer(images, &image->tensor);
    if (!image_is_view(image))
        APPEND(images->due, images->due_count, ((ImageCopy){image, false}));
    image->is_stale = false;
}

// A bare image(x) means the same as in an earlier launch, if it can.
static ImageRequest whole_request(const Launch *launch, int arg, const ImageDemand *demand) {
    const Given *given = launch->given ? &launch->given[arg] : NULL;
    ImageRequest request = given ? given->image : (ImageRequest){0};
    const AssayTensor *tensor = launch->args[arg].tensor;
    if (!given || !tensor || request.formats || request.pack || *request.order || request.size[0])
        return request;
    for (int i = 0; i < launch->images->count; i++) {
        const Image *earlier = launch->images->all[i];
        if (!text_equal(earlier->name, given->name) || !share_memory(&earlier->tensor, tensor) ||
            earlier->form.kind != request.kind)
            continue;
        request = earlier->request;
        const Formats format = formats_of_type(earlier->form.format.type) &
                               formats_with_channels(earlier->form.format.channels);
        if (format & demand->formats)
            request.formats = format;
    }
    return request;
}

// No launch gets one image twice, since it could not both read and write it.
static Image *find_image(const Images *images, const Image *wanted) {
    Image *found = NULL;
    for (int i = 0; i < images->count; i++) {
        Image *image = images->all[i];
        const bool is_alike = text_equal(image->name, wanted->name) &&
                              share_memory(&image->tensor, &wanted->tensor) &&
                              image_forms_equal(&image->form, &wanted->form);
        if (is_alike && !image->is_taken && (!found || found->is_stale))
            found = image;
    }
    return found;
}

static void free_image(const Images *images, Image *image) {
    if (image->handle)
        images->device->calls->free_image(image->handle);
    if (image->staging)
        images->device->calls->free_buffer(image->staging);
    free(image);
}

static Image *add_image(Images *images, const Image *wanted) {
    const DeviceCalls *device = images->device->calls;
    const ImageForm *form = &wanted->form;
    if (image_bytes(form) > images->device->max_buffer) {
        problem_report(STATUS_SKIPPED,
                       "an image needs %zu bytes, and the device's buffers hold %zu",
                       image_bytes(form), images->device->max_buffer);
        return NULL;
    }
    Image *image = duplicate(wanted, sizeof *wanted);
    const bool is_plain = image->is_of_memory || image_is_plain(form, &image->tensor);
    if (!is_plain || (form->kind == IMAGE_1D_BUFFER && image->tensor.offset != 0))
        image->staging = device->create_buffer((image_bytes(form) + 3) / 4 * 4);
    if (!problem_pending())
        image->handle =
            device->create_image(form, image->staging ? image->staging : image->tensor.buffer);
    if (!image->handle) {
        free_image(images, image);
        return NULL;
    }
    image->is_stale = was_written(images, &image->tensor);
    APPEND(images->all, images->count, image);
    return image;
}

const Image *images_take(const Launch *launch, int arg, const ImageDemand *demand) {
    Images *images = launch->images;
    const Given *given = launch->given ? &launch->given[arg] : NULL;
    Image wanted = {.name = given ? given->name : NULL,
                    .is_of_memory = given && given->bound->memory >= 0,
                    .request = whole_request(launch, arg, demand)};
    if (!image_form_choose(launch, arg, &wanted.request, demand, &wanted.form))
        return NULL;
    wanted.tensor = *launch->args[arg].tensor;
    Image *image = find_image(images, &wanted);
    if (!image && !(image = add_image(images, &wanted)))
        return NULL;
    if (image->is_stale)
        update_image(images, image);
    image->is_used = image->is_taken = true;
    image->is_written = demand->is_written;
    return image;
}

void images_note_buffer(Images *images, const AssayTensor *tensor, bool may_write) {
    update_buffer(images, tensor);
    if (may_write)
        note_write(images, tensor, NULL);
}

void images_end_launch(Images *images) {
    for (int i = 0; i < images->count; i++) {
        Image *image = images->all[i];
        if (image->is_written)
            note_write(images, &image->tensor, image);
        image->is_dirty |= image->is_written && !image_is_view(image);
        image->is_taken = image->is_written = false;
    }
    images->due_count = 0;
}

// The host moves the elements between the tensor's buffer and the staging one. Texels that no
// element fills hold zeros.
static void repack(const DeviceCalls *device, const Image *image, bool back) {
    const size_t offset = tensor_byte_offset(&image->tensor);
    const size_t span = tensor_span(&image->tensor);
    const size_t bytes = image_bytes(&image->form);
    AssayTensor on_host = image->tensor;
    on_host.data = allocate(span, 1);
    char *texels = allocate(bytes, 1);
    device->read(on_host.buffer, offset, on_host.data, span);
    if (back)
        device->read(image->staging, 0, texels, bytes);
    image_pack(&image->form, &on_host, texels, back);
    if (back)
        device->write(on_host.buffer, offset, on_host.data, span);
    else
        device->write(image->staging, 0, texels, bytes);
    free(texels);
    free(on_host.data);
}

void images_copy(const Images *images, ImageCopy copy, bool stamped) {
    const DeviceCalls *device = images->device->calls;
    const Image *image = copy.image;
    if (image->staging && !copy.back)
        repack(device, image, false);
    if (image->form.kind != IMAGE_1D_BUFFER)
        device->copy_image(
            image->handle, &image->form, image->staging ? image->staging : image->tensor.buffer,
            image->staging ? 0 : tensor_byte_offset(&image->tensor), copy.back, stamped);
    if (image->staging && copy.back)
        repack(device, image, true);
}

void images_carry(const Images *images, bool back) {
    for (int i = 0; i < images->count && !problem_pending(); i++)
        if (back ? images->all[i]->is_dirty : images->all[i]->is_used)
            images_copy(images, (ImageCopy){images->all[i], back}, false);
}

void images_start_again(Images *images) {
    for (int i = 0; i < images->count; i++)
        images->all[i]->is_used = images->all[i]->is_stale = images->all[i]->is_dirty = false;
    images->written_count = 0;
}

void images_free(Images *images) {
    for (int i = 0; i < images->count; i++)
        free_image(images, images->all[i]);
    free(images->all);
    free(images->written);
    free(images->due);
}
