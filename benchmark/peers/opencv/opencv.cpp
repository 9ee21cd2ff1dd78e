#include "benchmark/peers/opencv/opencv.h"

#include <opencv2/core/utility.hpp>

namespace opencv {

static int depth_of(AssayType type) {
    switch (type) {
    case ASSAY_QASYMM8_SIGNED:
        return CV_8S;
    case ASSAY_S16:
        return CV_16S;
    case ASSAY_U16:
        return CV_16U;
    case ASSAY_S32:
    case ASSAY_U32:
        return CV_32S;
    case ASSAY_F16:
        return CV_16F;
    case ASSAY_F32:
        return CV_32F;
    default:
        return CV_8U;
    }
}

cv::Mat view(const AssayTensor &tensor, int plane) {
    const AssayShape shape = tensor.shape;
    // The stride of a single row may be anything, but OpenCV wants at least its width.
    const size_t stride = shape.height == 1 ? shape.width : tensor.stride;
    return {shape.height, shape.width, depth_of(tensor.type), assay_plane(&tensor, plane),
            stride * assay_types[tensor.type].size};
}

Job::Job(AssayCall *call) : peer::Job(call) {
    cv::setNumThreads(call->threads);
    assay_note(call, "OpenCV %s, %s", cv::getVersionString().c_str(),
               cv::ipp::useIPP() ? cv::ipp::getIppVersion().c_str() : "without IPP");
}

cv::Mat Job::input_as(const AssayTensor &tensor, int depth) {
    const cv::Mat ours = view(tensor);
    cv::Mat theirs(ours.size(), depth);
    copy_in.emplace_back([=] { ours.convertTo(theirs, depth); });
    return theirs;
}

cv::Mat Job::output_as(const AssayTensor &tensor, int depth) {
    const cv::Mat ours = view(tensor);
    cv::Mat theirs(ours.size(), depth);
    copy_out.emplace_back([=] { theirs.convertTo(ours, ours.depth()); });
    return theirs;
}

} // namespace opencv
