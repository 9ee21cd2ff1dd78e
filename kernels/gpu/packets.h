// A packet is 16 bytes of a row. A work-item that moves so many keeps memory busy, whatever their
// type. A launch gets the other half of this with .uses = "packets".
#ifndef ASSAY_KERNELS_GPU_PACKETS_H
#define ASSAY_KERNELS_GPU_PACKETS_H

#include "kernels/gpu/groups.h"

enum { PACKET_BYTES = 16 };

// Rows of a launch's `defines`. U8 stands for the quantised types too.
// clang-format off
#define PACKET_DEFINES(type) \
    {"U8", assay_types[type].size == 1}, {"S16", (type) == ASSAY_S16}, {"F16", (type) == ASSAY_F16}
// clang-format on

static inline int packet_size(AssayType type) {
    return PACKET_BYTES / assay_types[type].size;
}

// A work-item for every `span` elements of each row, with none idle however short the rows are.
// The source finds its place with packed_item().
static inline void gpu_launch_packed(AssayCall *call, const AssayLaunch *launch, AssayShape shape,
                                     int span) {
    const int items = assay_ceil_div(shape.width, span) * assay_rows(shape);
    gpu_launch_groups(call, launch, assay_ceil_div(items, line_group_size(call)));
}

static inline AssayArg arg_four_floats(float x, float y, float z, float w) {
    return (AssayArg){.kind = ASSAY_ARG_NUMBERS,
                      .number_kind = ASSAY_FLOATING,
                      .size = 4,
                      .count = 4,
                      .numbers = {(double)x, (double)y, (double)z, (double)w}};
}

#endif
