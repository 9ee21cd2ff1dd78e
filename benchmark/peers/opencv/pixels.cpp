// OpenCV's functions of one pixel at a time.
#include "benchmark/peers/opencv/opencv.h"
#include "reference/bitwise_not.h"
#include "reference/depth_convert_layer.h"
#include "reference/magnitude.h"
#include "reference/phase.h"
#include "reference/threshold.h"

#include <opencv2/imgproc.hpp>

namespace opencv {

static void bitwise_not(Job &job, const BitwiseNot &op) {
    job.run = [src = view(op.src), dst = view(op.dst)] { cv::bitwise_not(src, dst); };
}

static void threshold(Job &job, const Threshold &op) {
    const cv::Mat src = view(op.src), dst = view(op.dst);
    if (op.rule == THRESHOLD_RANGE)
        job.run = [=] { cv::inRange(src, op.threshold, op.upper, dst); };
    else
        job.run = [=] { cv::threshold(src, dst, op.threshold, op.true_value, cv::THRESH_BINARY); };
}

static void depth_convert(Job &job, const DepthConvertLayer &op) {
    const bool narrows = assay_types[op.out_type].size < assay_types[op.type].size;
    const double scale = std::ldexp(1, narrows ? -op.shift : op.shift);
    // OpenCV rounds to nearest. This offset makes that a shift, and is 0 without one.
    const double offset = narrows ? (scale - 1) / 2 : 0;
    job.run = [=, src = view(op.src), dst = view(op.dst)] {
        src.convertTo(dst, dst.depth(), scale, offset);
    };
}

static void magnitude(Job &job, const Magnitude &op) {
    if (op.norm == MAGNITUDE_L1) {
        const cv::Mat dx = view(op.dx), dy = view(op.dy), dst = view(op.dst);
        job.run = [=, other = cv::Mat(dy.size(), CV_16S)] {
            cv::absdiff(dy, 0, other);
            cv::absdiff(dx, 0, dst);
            cv::add(dst, other, dst);
        };
        return;
    }
    const cv::Mat dx = job.input_as(op.dx, CV_32F), dy = job.input_as(op.dy, CV_32F);
    job.run = [=, dst = job.output_as(op.dst, CV_32F)] { cv::magnitude(dx, dy, dst); };
}

static void phase(Job &job, const Phase &op) {
    const cv::Mat dx = job.input_as(op.dx, CV_32F), dy = job.input_as(op.dy, CV_32F);
    const cv::Mat_<float> degrees(dx.size());
    job.run = [=] { cv::phase(dx, dy, degrees, true); };
    job.copy_out.emplace_back([=, dst = cv::Mat_<uint8_t>(view(op.dst))]() mutable {
        const double steps = op.angles == PHASE_SIGNED ? 256.0 / 360 : 1;
        std::transform(degrees.begin(), degrees.end(), dst.begin(), [&](float angle) {
            return cvRound(angle * steps) % phase_period(op.angles);
        });
    });
}

constexpr const char *IN_F32 = "OpenCV works on F32, and converting to and from that is not timed.";

PEER_ROWS(
    row<bitwise_not>("BitwiseNot"),
    row<threshold>("Threshold").only("FalseValue == 0 and (Rule == BINARY or TrueValue == 255)"),
    row<depth_convert>("DepthConvertLayer").only("Policy == SATURATE or OutType != U8"),
    row<magnitude>("Magnitude", "opencv_l1")
        .only("Norm == L1")
        .differs("OpenCV needs three passes.")
        .does(ASSAY_MORE_WORK),
    row<magnitude>("Magnitude").only("Norm == L2").differs(IN_F32),
    row<phase>("Phase").differs(IN_F32))

} // namespace opencv
