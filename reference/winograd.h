// Winograd's minimal filters, which give a tile of a 3x3 correlation from a square of inputs d as
//
//   A' (sum over channels of (G g G') o (B' d B)) A
//
// where ' transposes and o multiplies element by element. Tiles start at the output's first column
// and row, and inputs outside the image are 0.
#ifndef ASSAY_REFERENCE_WINOGRAD_H
#define ASSAY_REFERENCE_WINOGRAD_H

#include "reference/window.h"

enum { WINOGRAD_TAPS = 3, WINOGRAD_MAX_TILE = 4, WINOGRAD_MAX_SIDE = 6 };

typedef struct {
    const char *name;                                    // of its error model
    int tile, side;                                      // of the outputs, and of the inputs
    double input[WINOGRAD_MAX_SIDE][WINOGRAD_MAX_SIDE];  // B'
    double weights[WINOGRAD_MAX_SIDE][WINOGRAD_TAPS];    // G
    double output[WINOGRAD_MAX_TILE][WINOGRAD_MAX_SIDE]; // A'
} Winograd;

#define WINOGRAD_MODELS "winograd_2x2 winograd_4x4"

// Interpolates at 0, 1, -1 and infinity.
static const Winograd WINOGRAD_2X2 = {
    .name = "winograd_2x2",
    .tile = 2,
    .side = 4,
    .input = {{1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, -1, 0, 1}},
    .weights = {{1, 0, 0}, {0.5, 0.5, 0.5}, {0.5, -0.5, 0.5}, {0, 0, 1}},
    .output = {{1, 1, 1, 0}, {0, 1, -1, 1}},
};

// Interpolates at 0, 3/4, -3/4, 3/2, -3/2 and infinity. These magnify errors a third as much as the
// usual 1 and 2 do, and F32 still holds A and B exactly.
static const Winograd WINOGRAD_4X4 = {
    .name = "winograd_4x4",
    .tile = 4,
    .side = 6,
    .input = {{81.0 / 64, 0, -45.0 / 16, 0, 1, 0},
              {0, -27.0 / 16, -9.0 / 4, 3.0 / 4, 1, 0},
              {0, 27.0 / 16, -9.0 / 4, -3.0 / 4, 1, 0},
              {0, -27.0 / 32, -9.0 / 16, 3.0 / 2, 1, 0},
              {0, 27.0 / 32, -9.0 / 16, -3.0 / 2, 1, 0},
              {0, 81.0 / 64, 0, -45.0 / 16, 0, 1}},
    .weights = {{64.0 / 81, 0, 0},
                {-128.0 / 243, -32.0 / 81, -8.0 / 27},
                {-128.0 / 243, 32.0 / 81, -8.0 / 27},
                {32.0 / 243, 16.0 / 81, 8.0 / 27},
                {32.0 / 243, -16.0 / 81, 8.0 / 27},
                {0, 0, 1}},
    .output = {{1, 1, 1, 1, 1, 0},
               {0, 3.0 / 4, -3.0 / 4, 3.0 / 2, -3.0 / 2, 0},
               {0, 9.0 / 16, 9.0 / 16, 9.0 / 4, 9.0 / 4, 0},
               {0, 27.0 / 64, -27.0 / 64, 27.0 / 8, -27.0 / 8, 1}},
};

static inline bool winograd_serves(const Window *window) {
    return window->kernel.width == WINOGRAD_TAPS && window->kernel.height == WINOGRAD_TAPS &&
           window->stride.width == 1 && window->stride.height == 1 && window->dilation.width == 1 &&
           window->dilation.height == 1;
}

// The same, for a kernel's `supports`.
#define WINOGRAD_WINDOWS                                                                  \
    "Kernel.width == 3 and Kernel.height == 3 and Stride.width * Stride.height == 1 and " \
    "Dilation.width * Dilation.height == 1"

#endif
