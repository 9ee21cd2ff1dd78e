// OpenCV's conversions between colour formats.
#include "benchmark/peers/opencv/opencv.h"
#include "reference/color_convert.h"

#include <opencv2/imgproc.hpp>

namespace opencv {

static int code_of(AssayFormat from, AssayFormat to) {
    constexpr int NONE = -1;
    // To RGB, RGBA and GREY, from each format in turn.
    constexpr int TO_PIXELS[][3] = {
        {NONE, cv::COLOR_RGB2RGBA, cv::COLOR_RGB2GRAY},
        {cv::COLOR_RGBA2RGB, NONE, cv::COLOR_RGBA2GRAY},
        {cv::COLOR_GRAY2RGB, cv::COLOR_GRAY2RGBA, NONE},
        {cv::COLOR_YUV2RGB_YUYV, cv::COLOR_YUV2RGBA_YUYV, cv::COLOR_YUV2GRAY_YUYV},
        {cv::COLOR_YUV2RGB_UYVY, cv::COLOR_YUV2RGBA_UYVY, cv::COLOR_YUV2GRAY_UYVY},
        {cv::COLOR_YUV2RGB_NV12, cv::COLOR_YUV2RGBA_NV12, cv::COLOR_YUV2GRAY_NV12},
        {cv::COLOR_YUV2RGB_NV21, cv::COLOR_YUV2RGBA_NV21, cv::COLOR_YUV2GRAY_NV21},
        {cv::COLOR_YUV2RGB_IYUV, cv::COLOR_YUV2RGBA_IYUV, cv::COLOR_YUV2GRAY_IYUV}};
    if (to == ASSAY_IYUV)
        return from == ASSAY_RGB ? cv::COLOR_RGB2YUV_IYUV : cv::COLOR_RGBA2YUV_IYUV;
    return TO_PIXELS[from][to];
}

// OpenCV holds the planes of a format end to end, in one matrix. `carry` gets each of Assay's
// planes with its part of that matrix. A format of one plane needs no copy.
template <class Carry> static cv::Mat joined(const AssayImage &image, const Carry &carry) {
    const AssayFormatInfo &format = assay_formats[image.format];
    const cv::Mat first = view(image.planes[0]);
    if (format.samples[1] == 0)
        return first.reshape(format.samples[0]);
    cv::Mat whole(first.rows * 3 / 2, first.cols, CV_8U);
    for (int i = 0, start = 0; i < ASSAY_MAX_PLANES && format.samples[i] > 0; i++) {
        const cv::Mat plane = view(image.planes[i]);
        const int end = start + plane.size().area();
        carry(plane, whole.reshape(1, 1).colRange(start, end).reshape(1, plane.rows));
        start = end;
    }
    return whole;
}

static void color_convert(Job &job, const ColorConvert &op) {
    const cv::Mat src = joined(op.src, [&](const cv::Mat &ours, const cv::Mat &theirs) {
        job.copy_in.emplace_back([=] { ours.copyTo(theirs); });
    });
    const cv::Mat dst = joined(op.dst, [&](const cv::Mat &ours, const cv::Mat &theirs) {
        job.copy_out.emplace_back([=] { theirs.copyTo(ours); });
    });
    job.run = [=, code = code_of(op.src.format, op.dst.format)] {
        cv::cvtColor(src, dst, code, 0 AND_FASTEST);
    };
}

#define FROM_RGB "(From == RGB or From == RGBA)"
#define TO_RGB "(To == RGB or To == RGBA)"
#define FROM_SHARED "(From != RGB and From != RGBA and From != GREY and From != YUV444)"

PEER_ROWS(row<color_convert>("ColorConvert", "opencv_move")
              .only("(" FROM_RGB " or From == GREY) and " TO_RGB " or " FROM_SHARED
                    " and To == GREY"),
          row<color_convert>("ColorConvert", "opencv_grey")
              .only(FROM_RGB " and To == GREY")
              .differs("OpenCV uses BT.601.", 255 * (0.7152 - 0.587) + 1),
          row<color_convert>("ColorConvert")
              .only(FROM_SHARED " and " TO_RGB)
              .differs("OpenCV uses BT.601 at limited range.", 80),
          row<color_convert>("ColorConvert", "opencv_iyuv")
              .only(FROM_RGB " and To == IYUV")
              .differs("OpenCV uses BT.601 at limited range, and takes U and V from one pixel "
                       "of the four.",
                       128, 0.01)
              .does(ASSAY_LESS_WORK))

} // namespace opencv
