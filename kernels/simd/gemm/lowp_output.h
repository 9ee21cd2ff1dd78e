// The output stage of an 8-bit matrix product, which requantises a strip of sums to bytes.
#ifndef ASSAY_KERNELS_SIMD_GEMM_LOWP_OUTPUT_H
#define ASSAY_KERNELS_SIMD_GEMM_LOWP_OUTPUT_H

#include "kernels/simd/gemm/lowp_packing.h"
#include "kernels/simd/lane_scales.h"
#include "reference/convolution_layer.h"

#if defined(VECTOR_IS_AVX512)
#include "kernels/x86/real_scales_avx512.h"
#endif

typedef enum { SCALE_ALIKE, SCALE_BY_LANES, SCALE_IN_REALS } LowpMethod;

typedef struct {
    LowpMethod method;
    union {
        LaneScales lanes;
#if defined(VECTOR_IS_AVX512)
        RealScales reals;
#endif
    };
} StripScales;

typedef struct {
    Requantiser requantiser;
    uint8_t flip;
    StripScales *strips;
} LowpOutput;

// Strips are `width` columns wide. If that is half of LOWP_COLUMNS, their scales come twice, so
// that two rows can be requantised as one.
const LowpOutput *PER_ISA(lowp_output_prepare)(AssayCall *call, const ConvolutionLayer *op,
                                               int width);

SPECIALISED vu8 requantise_row(LowpMethod method, const LowpOutput *output,
                               const StripScales *scales, const vs32 *sums) {
#if defined(VECTOR_IS_AVX512)
    if (method == SCALE_IN_REALS)
        return segments_requantise_reals(&output->requantiser, &scales->reals, output->flip, sums);
#endif
    if (method == SCALE_BY_LANES)
        return segments_requantise_lanes(&output->requantiser, &scales->lanes, output->flip, sums);
    return segments_requantise(&output->requantiser, output->flip, sums);
}

typedef struct {
    int strip; // numbered through all groups
    int rows, columns;
    const vs32 *sums; // LOWP_VECTORS for each row
    uint8_t *dst;
    const ptrdiff_t *dst_rows; // the offset of each row
} LowpSums;

void PER_ISA(lowp_output_store)(const LowpOutput *output, const LowpSums *sums);

#endif
