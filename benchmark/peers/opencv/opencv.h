// Assay's tensors and settings as OpenCV's.
#ifndef ASSAY_PEERS_OPENCV_H
#define ASSAY_PEERS_OPENCV_H

#include "benchmark/peers/adapter.h"
#include "reference/border.h"

#include <opencv2/core.hpp>

namespace opencv {

// A view of one plane. OpenCV has no U32, so that is seen as S32.
cv::Mat view(const AssayTensor &tensor, int plane = 0);

class Job : public peer::Job {
  public:
    explicit Job(AssayCall *call);

    // Copies with another depth, such as CV_32F, for a function that does not take the tensor's.
    cv::Mat input_as(const AssayTensor &tensor, int depth);
    cv::Mat output_as(const AssayTensor &tensor, int depth);
};

inline int border_type(Border border) {
    return border.mode == BORDER_CONSTANT ? cv::BORDER_CONSTANT : cv::BORDER_REPLICATE;
}

// Most of OpenCV's filters take no value for a constant border.
constexpr const char *BLACK_IF_CONSTANT = "BorderMode != CONSTANT or BorderValue == 0";

// From 4.11, some functions take their fastest path only if a last argument waives bit-exactness.
#if CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR >= 411
#define AND_FASTEST , cv::ALGO_HINT_APPROX
#else
#define AND_FASTEST
#endif

template <auto adapt> peer::Row row(const char *op, const char *variant = "opencv") {
    return peer::Row::of<adapt>(op, "CPU", variant).only(peer::ONE_PLANE);
}

} // namespace opencv

#endif
