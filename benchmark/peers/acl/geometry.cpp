// The Compute Library's functions that move pixels.
#include "benchmark/peers/acl/acl.h"
#include "reference/scale.h"
#include "reference/transpose.h"

#include <arm_compute/runtime/NEON/functions/NEScale.h>
#include <arm_compute/runtime/NEON/functions/NETranspose.h>

namespace acl {

static void scale(Job &job, const Scale &op) {
    using Policy = arm::InterpolationPolicy;
    constexpr Policy POLICIES[] = {Policy::NEAREST_NEIGHBOR, Policy::BILINEAR, Policy::AREA};
    const auto sampling =
        op.sampling == SCALE_CENTER ? arm::SamplingPolicy::CENTER : arm::SamplingPolicy::TOP_LEFT;
    arm::Tensor *src = job.input(op.src);
    const arm::PixelValue outside(op.border.value, src->info()->data_type());
    job.function<arm::NEScale>().configure(src, job.output(op.dst),
                                           arm::ScaleKernelInfo(POLICIES[op.interpolation],
                                                                border_mode(op.border), outside,
                                                                sampling));
}

PEER_ROWS(row<plain<arm::NETranspose, Transpose>>("Transpose"),
          row<scale>("Scale").only("DataType != F16 and (Interpolation != AREA or DataType == U8)"))

} // namespace acl
