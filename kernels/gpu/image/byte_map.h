// The launch of an entry of byte_map.gpu, which makes each U8 pixel from the one in the same place.
#ifndef ASSAY_KERNELS_GPU_IMAGE_BYTE_MAP_H
#define ASSAY_KERNELS_GPU_IMAGE_BYTE_MAP_H

#include "kernels/gpu/packets.h"

enum { BYTE_MAP_SPAN = PACKET_BYTES };

// The entry's own arguments are still to be added.
static inline AssayLaunch byte_map_launch(const char *entry, const AssayTensor *dst,
                                          const AssayTensor *src) {
    return (AssayLaunch){.source = "byte_map",
                         .entry = entry,
                         .args = {packet_output("dst", dst), packet_input("src", src)}};
}

#endif
