// OpenCV's functions that sum or count over a whole image.
#include "benchmark/peers/opencv/opencv.h"
#include "reference/equalize_histogram.h"
#include "reference/histogram.h"
#include "reference/integral_image.h"
#include "reference/mean_std_dev.h"

#include <opencv2/imgproc.hpp>

namespace opencv {

static void histogram(Job &job, const Histogram &op) {
    const cv::Mat counts(op.bins, 1, CV_32F);
    job.run = [=, src = view(op.src)] {
        const float range[] = {float(op.offset), float(op.offset + op.range)};
        const float *ranges[] = {range};
        const int channel = 0;
        cv::calcHist(&src, 1, &channel, cv::noArray(), counts, 1, &op.bins, ranges);
    };
    job.copy_out.emplace_back(
        [=, dst = view(op.dst)] { counts.reshape(1, 1).convertTo(dst, CV_32S); });
}

static void equalize_histogram(Job &job, const EqualizeHistogram &op) {
    job.run = [src = view(op.src), dst = view(op.dst)] { cv::equalizeHist(src, dst); };
}

// OpenCV's sums begin with a row and a column of zeros.
static void integral_image(Job &job, const IntegralImage &op) {
    const cv::Mat src = view(op.src), sums(src.rows + 1, src.cols + 1, CV_32S);
    job.run = [=] { cv::integral(src, sums, CV_32S); };
    job.copy_out.emplace_back(
        [=, dst = view(op.dst)] { sums(cv::Rect(1, 1, dst.cols, dst.rows)).copyTo(dst); });
}

static void mean_std_dev(Job &job, const MeanStdDev &op) {
    const cv::Mat mean = job.output_as(op.mean, CV_64F), stddev = job.output_as(op.stddev, CV_64F);
    job.run = [=, src = view(op.src)] { cv::meanStdDev(src, mean, stddev); };
}

PEER_ROWS(row<histogram>("Histogram").only("Shape.count <= 16777216"), // its counts are F32
          row<equalize_histogram>("EqualizeHistogram"), row<integral_image>("IntegralImage"),
          row<mean_std_dev>("MeanStdDev"))

} // namespace opencv
