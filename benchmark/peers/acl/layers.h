// A layer's settings as the Compute Library's.
#ifndef ASSAY_PEERS_ACL_LAYERS_H
#define ASSAY_PEERS_ACL_LAYERS_H

#include "benchmark/peers/acl/acl.h"
#include "reference/fused_activation.h"
#include "reference/window.h"

namespace acl {

using Function = arm::ActivationLayerInfo::ActivationFunction;

inline arm::ActivationLayerInfo activation_info(FusedActivation activation) {
    constexpr Function FUNCTIONS[] = {Function::IDENTITY, Function::RELU, Function::BOUNDED_RELU,
                                      Function::LU_BOUNDED_RELU, Function::LEAKY_RELU};
    if (activation.function == FUSED_NONE)
        return {};
    return {FUNCTIONS[activation.function], activation.a, activation.b};
}

inline arm::Size2D size_of(AssayPair pair) {
    return {size_t(pair.width), size_t(pair.height)};
}

inline arm::PadStrideInfo pad_and_stride(const Window &window, bool rounds_up = false) {
    const AssayPad pad = window.pad;
    return arm::PadStrideInfo(
        window.stride.width, window.stride.height, pad.left, pad.right, pad.top, pad.bottom,
        rounds_up ? arm::DimensionRoundingType::CEIL : arm::DimensionRoundingType::FLOOR);
}

// Debian builds the library for Armv8.0, and so without F16.
constexpr const char *F32 = "DataType == F32", *NOT_F16 = "DataType != F16";

} // namespace acl

#endif
