// Matrix units are fed in packets of 16 aligned bytes. A tensor of F16 or BF16 that does not divide
// into those is first copied to one that does.
#ifndef ASSAY_KERNELS_GPU_MATRIX_UNITS_WHOLE_PACKETS_H
#define ASSAY_KERNELS_GPU_MATRIX_UNITS_WHOLE_PACKETS_H

#include <assay/gpu.h>

enum { PACKET_HALVES = 8, WARP = 32 };

// For a kernel's `supports`.
#define NARROW_REALS "DataType != F32"

static inline bool is_narrow_real(AssayType type) {
    return type == ASSAY_F16 || type == ASSAY_BF16;
}

bool has_whole_packets(const AssayTensor *tensor);

// The tensor itself, or a copy whose rows are filled up with zeros.
const AssayTensor *in_whole_packets(AssayCall *call, const AssayTensor *tensor);

// The same for an image of any layout. The result is NHWC, and each group's channels are filled up.
const AssayTensor *channels_in_whole_packets(AssayCall *call, const AssayTensor *image, int groups);

#endif
