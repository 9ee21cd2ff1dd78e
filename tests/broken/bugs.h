// The faults that the kernels in this folder can be built with, by defining BUG as one of them.
// These are macros because C, OpenCL C and GLSL all read this file.
#ifndef ASSAY_TESTS_BUGS_H
#define ASSAY_TESTS_BUGS_H

#define NONE 0

// GEMM
#define TAIL 1
#define WIDE_PATH 2
#define OVERREAD 3
#define NAN_TIMES_ZERO 4
#define UNDERREAD 5
#define OVERWRITE 6
#define STRIDE 7
#define ALIGNMENT 8
#define INPUT_MODIFIED 9
#define ZERO_OUTPUT 10
#define PRECISION 11
#define NO_ALPHA 12
#define REFUSAL 13
#define RARE_SIZE 14

// Sobel
#define LOW_IMAGE 20
#define NARROW_SUM 21

// SoftmaxLayer
#define NO_MAXIMUM 30
#define MAXIMUM_OF_ZERO 31
#define IN_PLACE 32

// Floor
#define HALVES 40
#define NAN_LOST 41
#define SHORT_INDEX 42
#define NO_BARRIER 43
#define CLOBBER 44

// plugin.c
#define ZERO_SCRATCH 50
#define SHORT_SCRATCH 51
#define SHARED_SCRATCH 52
#define SILENT_RACE 53
#define STALE 54
#define ROUNDING_MODE 55

// fixture.c
#define LOOSE_BOUND 60
#define HUGE_BOUND 61
#define ALL_ZERO 62

// MinMaxLocation
#define FIRST_PLACE_ONLY 70
#define PLACE_TWICE 71
#define PLACES_SWAPPED 72
#define COUNT_STOPS 73

#ifndef BUG
#define BUG NONE
#endif

#endif
