// The input of a quantised convolution, converted into the matrix a that the micro-kernels read.
//
// A 1x1 layer converts the pixels of each band of rows just before it multiplies them. Any other
// layer first converts the whole image, with its padding, and then reads each window in place.
#ifndef ASSAY_KERNELS_SIMD_GEMM_LOWP_INPUT_H
#define ASSAY_KERNELS_SIMD_GEMM_LOWP_INPUT_H

#include "kernels/simd/gemm/lowp_tile.h"
#include "reference/convolution_layer.h"

// The elements of a: 16 bits, the bytes that u32_add_quads() takes, or the bytes of src.
typedef enum { LOWP_WIDENED, LOWP_FOR_DOTS, LOWP_AS_STORED } LowpForm;

typedef struct {
    const ConvolutionLayer *op; // in NHWC
    bool is_widened, is_pointwise;
    bool is_in_place; // src needs no conversion, and is never read past a pixel's end
    uint8_t flip;
    int zero_point; // after the flip
    int size;       // the bytes in an element
    Stretches stretches;
    uint8_t last_mask[VECTOR_BYTES]; // selects the bytes of a stretch's last, partial vector
    AssayPair extent;                // the part of the padded image that windows cover
    ptrdiff_t pitch;                 // bytes between converted rows, or pixels if 1x1
    uint8_t *converted;
    const uint8_t *first_window; // in src if 1x1, or else in `converted`
    AssaySteps steps;            // bytes to the next window; z steps to the next group
} LowpInput;

LowpInput PER_ISA(lowp_input_prepare)(AssayCall *call, const ConvolutionLayer *op, LowpForm form,
                                      bool needs_sums);

// Converts the image. Call it once in each run, before lowp_input_take().
void PER_ISA(lowp_input_convert)(const AssayCall *call, const LowpInput *input);

// The input window for a logical point of the output, whose z is the group.
static inline const uint8_t *lowp_input_window(const LowpInput *input, AssayPoint place) {
    const AssaySteps steps = input->steps;
    return input->first_window + place.x * steps.x + place.y * steps.y + place.z * steps.z +
           place.n * steps.n;
}

// Call this after setting the tiles' rows of a to such windows. For a 1x1 layer, it converts them
// and points the tiles at the copies.
void PER_ISA(lowp_input_take)(const LowpInput *input, int thread, LowpTiles *tiles);

// The sum of a row's elements.
uint32_t PER_ISA(lowp_input_sum)(const LowpInput *input, const uint8_t *row);

#endif
