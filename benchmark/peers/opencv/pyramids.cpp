// OpenCV's pyramids, and its optical flow.
#include "benchmark/peers/flow.h"
#include "benchmark/peers/opencv/opencv.h"
#include "reference/gaussian_pyramid.h"
#include "reference/laplacian_pyramid.h"
#include "reference/laplacian_reconstruct.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

namespace opencv {

// OpenCV's levels keep a line's first pixel, and Assay's its last. So it gets the image turned by
// half a turn.
static void gaussian_pyramid(Job &job, const GaussianPyramid &op) {
    constexpr int BOTH_AXES = -1;
    const cv::Mat src = view(op.src), turned(src.size(), CV_8U);
    auto &levels = job.keep<std::vector<cv::Mat>>();
    job.copy_in.emplace_back([=] { cv::flip(src, turned, BOTH_AXES); });
    job.run = [&, turned] {
        cv::buildPyramid(turned, levels, op.levels - 1, cv::BORDER_REPLICATE);
    };
    job.copy_out.emplace_back([&] {
        for (int i = 0; i < op.levels; i++)
            cv::flip(levels[i], view(op.dst.levels[i]), BOTH_AXES);
    });
}

// OpenCV has no function for these two, so they are built from its others.
static void laplacian_pyramid(Job &job, const LaplacianPyramid &op) {
    using Levels = std::vector<cv::Mat>;
    job.run = [&, images = Levels(op.levels), blurs = Levels(op.levels)]() mutable {
        images[0] = view(op.src);
        for (int i = 0; i < op.levels; i++) {
            const cv::Mat level = view(op.dst.levels[i]);
            if (i > 0)
                cv::resize(blurs[i - 1], images[i], level.size(), 0, 0, cv::INTER_NEAREST_EXACT);
            cv::GaussianBlur(images[i], blurs[i], {5, 5}, 0, 0, border_type(op.border));
            cv::subtract(images[i], blurs[i], level, cv::noArray(), CV_16S);
        }
        blurs.back().convertTo(view(op.residue), CV_16S);
    };
}

static void laplacian_reconstruct(Job &job, const LaplacianReconstruct &op) {
    job.run = [&, sums = std::vector<cv::Mat>(op.levels)]() mutable {
        cv::add(view(op.residue), view(op.src.levels[op.levels - 1]), sums.back());
        for (int i = op.levels - 2; i >= 0; i--) {
            const cv::Mat level = view(op.src.levels[i]);
            cv::resize(sums[i + 1], sums[i], level.size(), 0, 0, cv::INTER_NEAREST_EXACT);
            cv::add(sums[i], level, sums[i]);
        }
        sums[0].convertTo(view(op.dst), CV_8U);
    };
}

static void optical_flow(Job &job, const OpticalFlow &op) {
    const cv::Mat from = job.input_as(op.points, CV_32F).reshape(2);
    const cv::Mat to(from.size(), CV_32FC2), found(from.size(), CV_8U);
    const cv::TermCriteria end(cv::TermCriteria::COUNT | cv::TermCriteria::EPS, op.iterations,
                               std::sqrt(op.epsilon));
    job.run = [=, before = view(op.before), after = view(op.after)] {
        cv::calcOpticalFlowPyrLK(before, after, from, to, found, cv::noArray(),
                                 {op.window, op.window}, op.levels - 1, end);
    };
    job.copy_out.emplace_back([=] {
        for (int i = 0; i < op.count; i++) {
            const cv::Point2f motion = to.at<cv::Point2f>(i) - from.at<cv::Point2f>(i);
            peer::write_motion(op, i, motion.x, motion.y, found.at<uint8_t>(i));
        }
    });
}

// Each blur can add 1 to the difference.
constexpr const char *FEW_LEVELS = "Levels <= 4";

// cv::resize breaks the tie in the middle of an odd line the other way.
constexpr const char *EVEN_LEVELS = "Shape.width % 8 == 0 and Shape.height % 8 == 0";

PEER_ROWS(
    row<gaussian_pyramid>("GaussianPyramid")
        .only(FEW_LEVELS)
        .only("BorderMode != CONSTANT")
        .differs("OpenCV rounds each blur, and does not copy level 0.", 3)
        .does(ASSAY_LESS_WORK),
    // Along a long odd side, the resizing drifts off every second pixel.
    row<laplacian_pyramid>("LaplacianPyramid")
        .only("(Shape.width | Shape.height) % 8 == 0 or max(Shape.width, Shape.height) <= 257")
        .only(FEW_LEVELS)
        .only(BLACK_IF_CONSTANT)
        .differs("OpenCV rounds each blur, and needs three passes for a level.", 4)
        .does(ASSAY_MORE_WORK),
    row<laplacian_reconstruct>("LaplacianReconstruct")
        .only(FEW_LEVELS)
        .only(EVEN_LEVELS)
        .differs("OpenCV needs two passes for a level.")
        .does(ASSAY_MORE_WORK),
    row<optical_flow>("OpticalFlow")
        .only(peer::SETTLED_FLOW)
        .differs(
            "OpenCV steps in F32, and on coarse levels tracks windows that overlap the border.",
            0.05, 0.05))

} // namespace opencv
