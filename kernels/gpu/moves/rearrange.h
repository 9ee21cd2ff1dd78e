// Launches for operators that only move elements. They take views of tensors too.
#ifndef ASSAY_KERNELS_GPU_MOVES_REARRANGE_H
#define ASSAY_KERNELS_GPU_MOVES_REARRANGE_H

#include "kernels/gpu/packets.h"
#include "reference/transpose.h"

enum { COPY_ITEM_BYTES = 16, GATHER_SPAN = 4 };

// The same memory as integers of the elements' size, so that one build moves all types of that
// size.
AssayTensor as_integers(const AssayTensor *tensor);

// Whether the device can reach each row by words, which GLES needs of most launches.
bool gpu_can_address(const AssayCall *call, const AssayTensor *view);

// Both tensors must be ones that the device can address, and of one shape.
void gpu_copy_words(AssayCall *call, const AssayTensor *dst, const AssayTensor *src);

// Copies elements in the order of memory. The shapes may differ, if both can be addressed.
void gpu_copy_in_order(AssayCall *call, const AssayTensor *dst, const AssayTensor *src);

// Copies `src` to a corner in `dst`, and gives the rest of that its zero point.
void gpu_place(AssayCall *call, const AssayTensor *dst, const AssayTensor *src, AssayPoint corner);

// Both tensors must be ones that the device can address.
void gpu_transpose(AssayCall *call, const Transpose *op);

// Records a launch on gather.gpu, whose work-items each name the sources of four elements. It adds
// the tensors to the launch's own arguments. A source that is ZERO gives `zero_point`.
void gpu_gather(AssayCall *call, AssayLaunch launch, const AssayTensor *dst, const AssayTensor *src,
                int zero_point);

#endif
