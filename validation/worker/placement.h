// Lays a tensor out in a guarded buffer, and finds what a kernel wrote outside its elements.
#ifndef ASSAY_VALIDATION_PLACEMENT_H
#define ASSAY_VALIDATION_PLACEMENT_H

#include "worker/buffer.h"
#include "worker/registry.h"

typedef enum {
    LAYOUT_DENSE,   // on a 64-byte boundary, as for timing
    LAYOUT_PITCHED, // each tensor has gaps of its own between rows, planes and batches
    LAYOUT_OFFSET,  // those gaps, and a start that is aligned only to the element
    LAYOUT_AT_END,  // dense, and hard against the unmapped page that follows
    LAYOUT_AT_START,
} LayoutKind;

typedef struct {
    LayoutKind kind;
    size_t shift;    // bytes away from the usual place, or from the unmapped page
    bool shared;     // other kernels that lay the tensor out alike get the same buffer
    unsigned spared; // a bit for each tensor that goes without the kind's gaps, odd start or guard
} Layout;

// What one kernel asks of one tensor.
typedef struct {
    Device *device;
    unsigned fixed;
    int align, overread, overwrite;
    bool takes_words; // it has no narrower storage, so rows must start on words
} Needs;

typedef struct {
    AssayTensor tensor;
    Buffer *buffer;
    char *window, *window_end; // the tensor, with canaries on both sides
    int canary;
    size_t overwrite; // bytes after each row that the kernel may write
} Placement;

// Returns false, with a problem reported, if there is no room.
bool placement_create(Placement *placement, const AssayTensor *form, int index, const char *name,
                      Needs needs, Layout layout);
void placement_free(const Placement *placement);

// Sets all of the window but the elements to the canary. The elements become undefined.
void placement_paint(Placement *placement, int canary);

// Both do nothing for host memory.
void placement_upload(const Placement *placement);
void placement_download(const Placement *placement);

// Sets one element, on the device too.
void placement_set(const Placement *placement, AssayPoint at, const void *element);

// Says where canaries were overwritten, in a text to be freed; or returns NULL.
char *placement_damage(const Placement *placement, const char *name);

// GLSL reaches a tensor by 32-bit words, unless the kernel asks for storage as narrow as its type.
bool kernel_takes_words(const Kernel *kernel, const Device *device, AssayType type);

// Between a tensor's data and its buffer, if it has one.
void tensor_transfer(Device *device, const AssayTensor *tensor, bool to_device);

#endif
