// The Compute Library's functions that sum or count over a whole image.
#include "benchmark/peers/acl/acl.h"
#include "reference/equalize_histogram.h"
#include "reference/histogram.h"
#include "reference/integral_image.h"
#include "reference/mean_std_dev.h"

#include <arm_compute/runtime/Distribution1D.h>
#include <arm_compute/runtime/NEON/functions/NEEqualizeHistogram.h>
#include <arm_compute/runtime/NEON/functions/NEHistogram.h>
#include <arm_compute/runtime/NEON/functions/NEIntegralImage.h>
#include <arm_compute/runtime/NEON/functions/NEMeanStdDev.h>

#include <cmath>
#include <optional>

namespace acl {

static void histogram(Job &job, const Histogram &op) {
    auto &counts = job.keep<arm::Distribution1D>(op.bins, op.offset, op.range);
    job.then([&] { counts.clear(); });
    job.function<arm::NEHistogram>().configure(job.input(op.src), &counts);
    job.copy_out.emplace_back(
        [&] { memcpy(op.dst.data, counts.buffer(), assay_row_bytes(&op.dst)); });
}

// The function never clears its histogram, so each image needs a new one.
static void equalize_histogram(Job &job, const EqualizeHistogram &op) {
    auto &function = job.keep<std::optional<arm::NEEqualizeHistogram>>();
    const auto configure = [&function, src = job.input(op.src), dst = job.output(op.dst)] {
        function.emplace().configure(src, dst);
    };
    configure();
    job.copy_in.emplace_back(configure);
    job.run = [&] { function->run(); };
}

static void mean_std_dev(Job &job, const MeanStdDev &op) {
    auto *stddev = static_cast<float *>(op.stddev.data);
    job.function<arm::NEMeanStdDev>().configure(job.input(op.src),
                                                static_cast<float *>(op.mean.data), stddev);
    job.copy_out.emplace_back([=] { *stddev = std::fmax(*stddev, 0); });
}

PEER_ROWS(
    image_row<histogram>("Histogram"), image_row<equalize_histogram>("EqualizeHistogram"),
    image_row<plain<arm::NEIntegralImage, IntegralImage>>("IntegralImage").only("Shape.height > 1"),
    image_row<mean_std_dev>("MeanStdDev")
        .only("DataType == U8")
        .differs("The Compute Library may give NaN for a flat image, which is taken as 0."))

} // namespace acl
