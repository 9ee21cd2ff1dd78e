// The images of one call. Each stands for a tensor or for memory, whose buffer holds the data
// before and after a run. Launches share an image, so data is copied between two of them only if
// one takes it in another form than the other left it.
#ifndef ASSAY_WORKER_DEVICE_IMAGES_H
#define ASSAY_WORKER_DEVICE_IMAGES_H

#include "worker/device/image_forms.h"

typedef struct {
    AssayTensor tensor;
    const char *name; // or NULL
    bool is_of_memory;
    ImageRequest request;
    ImageForm form;
    void *handle;
    void *staging; // a buffer for its texels, if the tensor's bytes are not those

    // These follow the launches as they are added.
    bool is_used;
    bool is_stale;   // its buffer or another image has later data
    bool is_dirty;   // it has later data than its buffer
    bool is_taken;   // by the launch that is being added
    bool is_written; // by that launch
} Image;

typedef struct {
    Image *image;
    bool back; // from the image to its buffer
} ImageCopy;

struct Images {
    const Device *device;
    Image **all;
    AssayTensor *written; // what the launches so far may have changed
    ImageCopy *due;       // the copies that must come before the launch that is being added
    int count, written_count, due_count;
};

// For a device's `bind`: the image for an argument. Returns NULL, with a problem reported, if there
// can be none.
const Image *images_take(const Launch *launch, int arg, const ImageDemand *demand);

// After a launch is bound, these tell of each buffer that it takes, and then of its end.
void images_note_buffer(Images *images, const AssayTensor *tensor, bool may_write);
void images_end_launch(Images *images);

// Whether it shares its tensor's memory, and so is never copied.
bool image_is_view(const Image *image);

void images_copy(const Images *images, ImageCopy copy, bool stamped);

// Fills the images that are used from their buffers, or copies `back` what the launches wrote.
void images_carry(const Images *images, bool back);

// Forgets the launches, and keeps the images for later ones.
void images_start_again(Images *images);

void images_free(Images *images);

#endif
