// The launches that the floating-point convolutions share. Their sources use convolution_plan.gpu.
#ifndef ASSAY_KERNELS_GPU_CONVOLUTION_CONVOLUTION_PLAN_H
#define ASSAY_KERNELS_GPU_CONVOLUTION_CONVOLUTION_PLAN_H

#include "kernels/common/correlation.h"
#include "kernels/gpu/groups.h"

#include <assay/gpu.h>

// A work-item takes outputs and pixels in fours. A tile is that of convolution_tiled.
enum { CONVOLUTION_TILE = 64, CONVOLUTION_STEP = 16 };

// A launch with the arguments that all take. They have five of a shader's storage blocks.
AssayLaunch convolution_launch(AssayCall *call, const Correlation *job, const char *source,
                               const char *entry);

// Records the launch with a work-item for each point of `grid`, which it adds to the arguments.
void convolution_launch_grid(AssayCall *call, AssayLaunch *launch, AssayShape grid);

// The grid of an output's blocks of four pixels and four channels.
AssayShape convolution_blocks(const Correlation *job);

// Skips the case if a work-item would go round its innermost loop too often for this driver.
bool convolution_loops_fit(const AssayCall *call, double rounds);

// Whether the device allows groups that are large enough for convolution_tiled().
bool convolution_can_tile(const AssayCall *call);

// Scratch memory with the shape and layout of an image. NULL skips the case.
const AssayTensor *convolution_scratch(AssayCall *call, const AssayTensor *image);

// A row for each tap and input channel, with the channels rounded up to fours. In a row, each
// group's outputs start `group_pitch` after the last one's. NULL skips the case.
const AssayTensor *convolution_weights(AssayCall *call, const Correlation *job, int group_pitch);

// Implicit GEMM; a `pointwise` job can do without its table of taps. The first gives sums with no
// bias or activation, as channels x columns x rows of all images x slices of the depth. Each
// group's channels are rounded up to fours. NULL skips the case.
const AssayTensor *convolution_tiled_sums(AssayCall *call, const Correlation *job, bool pointwise);
void convolution_tiled(AssayCall *call, const Correlation *job, bool pointwise);

// For a job that suits_hopper().
void convolution_wgmma(AssayCall *call, const Correlation *job);

// Finishes an output from such sums. If `spreads`, they are a deconvolution's products.
void convolution_gather(AssayCall *call, const Correlation *job, const AssayTensor *sums,
                        bool spreads);

#endif
