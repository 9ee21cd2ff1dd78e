// Chooses the image that stands for a tensor or for memory, and moves elements into its texels.
#ifndef ASSAY_WORKER_DEVICE_IMAGE_FORMS_H
#define ASSAY_WORKER_DEVICE_IMAGE_FORMS_H

#include "worker/device/device.h"

// What a kernel's source tells of an image that it takes.
typedef struct {
    const char *name;   // of the parameter or the uniform
    Formats formats;    // those on which the kernel's accesses are defined
    const char *reason; // for them, as in "is used with read_imagef"
    int usual_channels; // if nothing else decides; or 0
    bool is_written;
} ImageDemand;

// Returns false, with a problem reported, if the request, the tensor and the kernel do not agree.
bool image_form_choose(const Launch *launch, int arg, const ImageRequest *request,
                       const ImageDemand *demand, ImageForm *form);

bool image_forms_equal(const ImageForm *a, const ImageForm *b);
size_t image_bytes(const ImageForm *form);

// Whether the tensor's bytes are the image's texels as they stand.
bool image_is_plain(const ImageForm *form, const AssayTensor *tensor);

// Copies the elements of a tensor in host memory to their places among the texels, or `back`.
void image_pack(const ImageForm *form, const AssayTensor *tensor, char *texels, bool back);

#endif
