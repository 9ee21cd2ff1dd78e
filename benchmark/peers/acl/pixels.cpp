// The Compute Library's functions of one element at a time.
#include "benchmark/peers/acl/acl.h"
#include "reference/bitwise_not.h"
#include "reference/depth_convert_layer.h"
#include "reference/floor.h"
#include "reference/magnitude.h"
#include "reference/phase.h"
#include "reference/threshold.h"

#include <arm_compute/core/KernelDescriptors.h>
#include <arm_compute/runtime/NEON/functions/NEBitwiseNot.h>
#include <arm_compute/runtime/NEON/functions/NEDepthConvertLayer.h>
#include <arm_compute/runtime/NEON/functions/NEFloor.h>
#include <arm_compute/runtime/NEON/functions/NEMagnitude.h>
#include <arm_compute/runtime/NEON/functions/NEPhase.h>
#include <arm_compute/runtime/NEON/functions/NEThreshold.h>

namespace acl {

static void threshold(Job &job, const Threshold &op) {
    const auto type =
        op.rule == THRESHOLD_RANGE ? arm::ThresholdType::RANGE : arm::ThresholdType::BINARY;
    const arm::ThresholdKernelInfo info(op.threshold, op.false_value, op.true_value, type,
                                        op.upper);
    job.function<arm::NEThreshold>().configure(job.input(op.src), job.output(op.dst), info);
}

static void depth_convert(Job &job, const DepthConvertLayer &op) {
    const auto policy =
        op.policy == DEPTH_WRAP ? arm::ConvertPolicy::WRAP : arm::ConvertPolicy::SATURATE;
    job.function<arm::NEDepthConvertLayer>().configure(job.input(op.src), job.output(op.dst),
                                                       policy, op.shift);
}

static void magnitude(Job &job, const Magnitude &op) {
    const auto norm =
        op.norm == MAGNITUDE_L1 ? arm::MagnitudeType::L1NORM : arm::MagnitudeType::L2NORM;
    job.function<arm::NEMagnitude>().configure(job.input(op.dx), job.input(op.dy),
                                               job.output(op.dst), norm);
}

static void phase(Job &job, const Phase &op) {
    const auto type = op.angles == PHASE_SIGNED ? arm::PhaseType::SIGNED : arm::PhaseType::UNSIGNED;
    job.function<arm::NEPhase>().configure(job.input(op.dx), job.input(op.dy), job.output(op.dst),
                                           type);
}

PEER_ROWS(row<plain<arm::NEFloor, Floor>>("Floor")
              .only("DataType == F32")
              .differs("The Compute Library goes by way of S32, which large numbers overflow.", 0,
                       peer::ORDINARY_DATA),
          image_row<plain<arm::NEBitwiseNot, BitwiseNot>>("BitwiseNot"),
          image_row<threshold>("Threshold"),
          row<depth_convert>("DepthConvertLayer").only("DataType != F16 and OutType != F16"),
          image_row<magnitude>("Magnitude"), image_row<phase>("Phase"))

} // namespace acl
