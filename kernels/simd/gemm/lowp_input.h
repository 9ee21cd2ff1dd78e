// The input of a quantised convolution, in the form that its tiles read: side a of the product.
//
// A pointwise layer converts the few pixels of each band of rows as it comes to them. Any other
// converts the whole image first, with its padding, and reads each window where it lies.
#ifndef ASSAY_KERNELS_SIMD_GEMM_LOWP_INPUT_H
#define ASSAY_KERNELS_SIMD_GEMM_LOWP_INPUT_H

#include "kernels/simd/gemm/lowp_tile.h"
#include "reference/convolution_layer.h"

typedef struct {
    const ConvolutionLayer *op; // with its channels last
    bool is_widened, is_pointwise;
    bool is_in_place; // pixels that need no converting, and that nothing reads past
    uint8_t flip;
    int zero_point; // after the flip
    int size;       // of an element
    Stretches stretches;
    uint8_t last_mask[VECTOR_BYTES]; // of what follows the whole vectors of a stretch
    AssayPair extent;                // of the padded image, as far as windows reach
    ptrdiff_t pitch;                 // in bytes, of its rows or of a pointwise layer's pixels
    uint8_t *converted;
    const uint8_t *first_window; // before a pointwise layer converts it
    AssaySteps steps;            // in bytes, to the next place and group
} LowpInput;

LowpInput PER_ISA(lowp_input_prepare)(AssayCall *call, const ConvolutionLayer *op, bool is_widened,
                                      bool needs_sums);

// To be called once in each run, before the next.
void PER_ISA(lowp_input_convert)(const AssayCall *call, LowpInput *input);

// The window of a logical point of the output, whose z is its group.
static inline const uint8_t *lowp_input_window(const LowpInput *input, AssayPoint place) {
    const AssaySteps steps = input->steps;
    return input->first_window + place.x * steps.x + place.y * steps.y + place.z * steps.z +
           place.n * steps.n;
}

// To be called once the tiles' rows of a are such windows. It may put converted ones in their
// place.
void PER_ISA(lowp_input_take)(const LowpInput *input, int thread, LowpTiles *tiles);

// The sum of a row's elements.
uint32_t PER_ISA(lowp_input_sum)(const LowpInput *input, const uint8_t *row);

#endif
