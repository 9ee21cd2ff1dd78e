// The Compute Library's pyramids, and its optical flow.
#include "benchmark/peers/acl/acl.h"
#include "benchmark/peers/flow.h"
#include "reference/gaussian_pyramid.h"
#include "reference/laplacian_pyramid.h"
#include "reference/laplacian_reconstruct.h"

#include <arm_compute/runtime/NEON/functions/NEGaussianPyramid.h>
#include <arm_compute/runtime/NEON/functions/NELaplacianPyramid.h>
#include <arm_compute/runtime/NEON/functions/NELaplacianReconstruct.h>
#include <arm_compute/runtime/NEON/functions/NEOpticalFlow.h>

namespace acl {

template <class Operator>
static arm::Pyramid *pyramid_for(Job &job, const Operator &op, arm::Format format) {
    return job.holder<arm::Pyramid>(arm::PyramidInfo(op.levels, arm::SCALE_PYRAMID_HALF,
                                                     op.shape.width, op.shape.height, format));
}

template <class Operator>
static arm::Pyramid *output_pyramid(Job &job, const Operator &op, arm::Format format) {
    arm::Pyramid *theirs = pyramid_for(job, op, format);
    for (int i = 0; i < op.levels; i++)
        job.fetch(theirs->get_pyramid_level(i), op.dst.levels[i]);
    return theirs;
}

static void gaussian_pyramid(Job &job, const GaussianPyramid &op) {
    job.function<arm::NEGaussianPyramidHalf>().configure(job.input(op.src),
                                                         output_pyramid(job, op, arm::Format::U8),
                                                         border_mode(op.border), op.border.value);
}

static void laplacian_pyramid(Job &job, const LaplacianPyramid &op) {
    job.function<arm::NELaplacianPyramid>().configure(
        job.input(op.src), output_pyramid(job, op, arm::Format::S16), job.output(op.residue),
        border_mode(op.border), op.border.value);
}

static void laplacian_reconstruct(Job &job, const LaplacianReconstruct &op) {
    arm::Pyramid *src = pyramid_for(job, op, arm::Format::S16);
    for (int i = 0; i < op.levels; i++)
        job.feed(op.src.levels[i], src->get_pyramid_level(i));
    job.function<arm::NELaplacianReconstruct>().configure(
        src, job.input(op.residue), job.output(op.dst), arm::BorderMode::REPLICATE, 0);
}

// The library's points are whole. So each tracks the nearest pixel, and takes that pixel's motion.
static void carry_points(Job &job, const OpticalFlow &op, arm::KeyPointArray &from,
                         const arm::KeyPointArray &to) {
    from.resize(op.count);
    job.copy_in.emplace_back([&] {
        for (int i = 0; i < op.count; i++) {
            from.at(i).x = std::lround(assay_get(&op.points, {0, i}));
            from.at(i).y = std::lround(assay_get(&op.points, {1, i}));
            from.at(i).tracking_status = 1;
        }
    });
    job.copy_out.emplace_back([&] {
        for (int i = 0; i < op.count; i++)
            peer::write_motion(op, i, to.at(i).x - from.at(i).x, to.at(i).y - from.at(i).y,
                               to.at(i).tracking_status);
    });
}

static void optical_flow(Job &job, const OpticalFlow &op) {
    constexpr auto BORDER = arm::BorderMode::REPLICATE;
    arm::Pyramid *before = pyramid_for(job, op, arm::Format::U8);
    arm::Pyramid *after = pyramid_for(job, op, arm::Format::U8);
    // The tracker steps through both frames by the stride of `after`, so they must be padded alike.
    for (int i = 0; i < op.levels; i++)
        for (arm::Pyramid *frame : {before, after})
            frame->get_pyramid_level(i)->info()->auto_padding();
    job.function<arm::NEGaussianPyramidHalf>().configure(job.input(op.before), before, BORDER, 0);
    job.function<arm::NEGaussianPyramidHalf>().configure(job.input(op.after), after, BORDER, 0);
    auto &from = job.keep<arm::KeyPointArray>(op.count),
         &to = job.keep<arm::KeyPointArray>(op.count);
    carry_points(job, op, from, to);
    job.function<arm::NEOpticalFlow>().configure(before, after, &from, &from, &to,
                                                 arm::Termination::TERM_CRITERIA_BOTH, op.epsilon,
                                                 op.iterations, op.window, false, BORDER);
}

// Every level needs two rows, for the reason that ROOM_FOR_BORDER gives.
constexpr const char *TALL_LEVELS = "BorderMode != CONSTANT or Levels <= 3 and Shape.height > 4 or "
                                    "Levels <= 6 and Shape.height > 32";

// With UNDEFINED, a blur keeps 2 pixels from each side of a level. If nothing is left, the size of
// the rest wraps round, and the library writes over its heap.
constexpr const char *WIDE_LEVELS =
    "BorderMode != UNDEFINED or min(Shape.width, Shape.height) > 4 << (Levels - 1)";

// It finds the pixel to enlarge in F32. The middle of an odd side may lie just between two pixels,
// and from 99 pixels on, some of those round down.
static peer::Row reconstruct_row() {
    return image_row<laplacian_reconstruct>("LaplacianReconstruct")
        .only("Shape.width < 99 or Shape.width % (1 << (Levels - 1)) == 0")
        .only("Shape.height < 99 or Shape.height % (1 << (Levels - 1)) == 0");
}

PEER_ROWS(image_row<gaussian_pyramid>("GaussianPyramid").only(TALL_LEVELS),
          image_row<laplacian_pyramid>("LaplacianPyramid").only(TALL_LEVELS).only(WIDE_LEVELS),
          reconstruct_row(),
          row<optical_flow>("OpticalFlow")
              .only(peer::SETTLED_FLOW)
              .differs("The Compute Library steps in F32, from one whole pixel to another, and "
                       "needs a call for each pyramid.",
                       0.6, 0.1)
              .does(ASSAY_MORE_WORK))

} // namespace acl
