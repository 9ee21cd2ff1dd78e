// The launch of an entry of byte_map.cl or byte_map.comp, which make each U8 pixel from the one in
// the same place.
#ifndef ASSAY_KERNELS_GPU_IMAGE_BYTE_MAP_H
#define ASSAY_KERNELS_GPU_IMAGE_BYTE_MAP_H

#include <assay/gpu.h>

enum { BYTE_MAP_SPAN = 16 };

// `setting` is the entry's own argument.
static inline void gpu_map_bytes(AssayCall *call, const char *entry, const AssayTensor *dst,
                                 const AssayTensor *src, AssayArg setting) {
    const AssayLaunch launch = {.source = "byte_map",
                                .entry = entry,
                                .args = {assay_arg_tensor(dst), assay_arg_tensor(src), setting}};
    assay_gpu_map(call, &launch, BYTE_MAP_SPAN);
}

#endif
