// The Compute Library's layers that have no weights to pack.
#include "benchmark/peers/acl/layers.h"

#include "reference/activation_layer.h"
#include "reference/arithmetic_addition.h"
#include "reference/batch_normalization_layer.h"
#include "reference/depth_concatenate_layer.h"
#include "reference/gemm_interleave4x4.h"
#include "reference/im2col.h"
#include "reference/l2_normalize_layer.h"
#include "reference/normalization_layer.h"
#include "reference/pooling_layer.h"
#include "reference/quantization_layer.h"
#include "reference/reshape_layer.h"
#include "reference/roi_pooling_layer.h"

#include <arm_compute/runtime/NEON/NEFunctions.h>

namespace acl {

static void activation(Job &job, const ActivationLayer &op) {
    constexpr Function FUNCTIONS[] = {
        Function::RELU,       Function::BOUNDED_RELU, Function::LU_BOUNDED_RELU,
        Function::LEAKY_RELU, Function::SOFT_RELU,    Function::LOGISTIC,
        Function::TANH,       Function::ABS,          Function::SQUARE,
        Function::SQRT,       Function::LINEAR,       Function::ELU,
        Function::HARD_SWISH};
    job.function<arm::NEActivationLayer>().configure(job.input(op.src), job.output(op.dst),
                                                     {FUNCTIONS[op.function], op.a, op.b});
}

static void addition(Job &job, const ArithmeticAddition &op) {
    job.function<arm::NEArithmeticAddition>().configure(
        job.input(op.a), job.input(op.b), job.output(op.dst),
        op.policy == ADDITION_WRAP ? arm::ConvertPolicy::WRAP : arm::ConvertPolicy::SATURATE);
}

static void batch_normalization(Job &job, const BatchNormalizationLayer &op) {
    job.function<arm::NEBatchNormalizationLayer>().configure(
        job.input(op.src), job.output(op.dst), job.input(op.mean), job.input(op.var),
        job.input(op.beta), job.input(op.gamma), op.epsilon, activation_info(op.activation));
}

static void pooling(Job &job, const PoolingLayer &op) {
    constexpr arm::PoolingType TYPES[] = {arm::PoolingType::MAX, arm::PoolingType::AVG,
                                          arm::PoolingType::L2};
    arm::Tensor *src = job.input(op.src);
    const arm::PoolingLayerInfo info(
        TYPES[op.pool], size_of(op.window.kernel), src->info()->data_layout(),
        pad_and_stride(op.window, op.rounding == POOL_CEIL), op.excludes_padding);
    job.function<arm::NEPoolingLayer>().configure(src, job.output(op.dst), info);
}

static void roi_pooling(Job &job, const RoiPoolingLayer &op) {
    job.function<arm::NEROIPoolingLayer>().configure(
        job.input(op.src), job.input(op.regions), job.output(op.dst),
        arm::ROIPoolingLayerInfo(op.pooled.width, op.pooled.height, op.spatial_scale));
}

static void normalization(Job &job, const NormalizationLayer &op) {
    constexpr arm::NormType TYPES[] = {arm::NormType::CROSS_MAP, arm::NormType::IN_MAP_1D,
                                       arm::NormType::IN_MAP_2D};
    job.function<arm::NENormalizationLayer>().configure(
        job.input(op.src), job.output(op.dst),
        arm::NormalizationLayerInfo(TYPES[op.norm], op.size, op.alpha, op.beta, op.kappa));
}

static void l2_normalize(Job &job, const L2NormalizeLayer &op) {
    job.function<arm::NEL2NormalizeLayer>().configure(job.input(op.src), job.output(op.dst),
                                                      l2_stored_axis(&op), op.epsilon);
}

static void concatenate(Job &job, const DepthConcatenateLayer &op) {
    // It would requantise inputs whose scale or offset differed from the output's.
    const auto alike = [&op](AssayTensor tensor) {
        tensor.scale = 1;
        tensor.zero_point = op.offset;
        return tensor;
    };
    std::vector<const arm::ITensor *> parts(op.inputs);
    for (int i = 0; i < op.inputs; i++)
        parts[i] = job.input(alike(op.src[i]));
    job.function<arm::NEConcatenateLayer>().configure(parts, job.output(alike(op.dst)),
                                                      op.layout == ASSAY_NHWC ? 0 : 2);
}

// It keeps batches in the fourth dimension.
static void im2col(Job &job, const Im2Col &op) {
    AssayTensor rows = op.dst;
    std::swap(rows.shape.channels, rows.shape.batches);
    rows.batch_stride = rows.plane_stride;
    job.function<arm::NEIm2Col>().configure(job.input(op.src), job.output(rows),
                                            size_of(op.window.kernel), pad_and_stride(op.window),
                                            op.has_bias, size_of(op.window.dilation));
}

PEER_ROWS(
    row<activation>("ActivationLayer")
        .only(F32)
        .only("Function != GELU and Function != SOFT_RELU and Function != SQRT and not InPlace"),
    row<activation>("ActivationLayer")
        .only(F32)
        .only("Function == SQRT and not InPlace")
        .differs("The Compute Library adds 1e-24 before it takes the root.", 2e-12),
    row<activation>("ActivationLayer")
        .only(F32)
        .only("Function == SOFT_RELU and not InPlace")
        .differs("The Compute Library's logarithm is coarser, and its e^x overflows.", 1e-5,
                 peer::ORDINARY_DATA),
    row<addition>("ArithmeticAddition")
        .only(NOT_F16)
        .only("Activation == NONE")
        .only("(BroadcastA & BroadcastB) == 0") // it takes the output's sizes from the inputs
        .only("BroadcastA == NONE or DataType != QASYMM8_SIGNED"),
    row<batch_normalization>("BatchNormalizationLayer").only(F32).only("Activation != LEAKY_RELU"),
    row<pooling>("PoolingLayer").only(F32),
    row<roi_pooling>("ROIPoolingLayer")
        .only(F32)
        .only("Layout == NCHW")
        .differs("The Compute Library reads a batch that is absent.", 0, peer::ORDINARY_DATA),
    row<normalization>("NormalizationLayer")
        .only(F32)
        .only("Layout == NCHW or Norm != IN_MAP_2D")
        .differs("The Compute Library's power is coarser.", 0.002, peer::ORDINARY_DATA),
    row<l2_normalize>("L2NormalizeLayer").only(F32).only("Axis < 3"),
    row<plain<arm::NEQuantizationLayer, QuantizationLayer>>("QuantizationLayer")
        .only(F32)
        .differs(
            "The Compute Library rounds some halves away from zero, and large numbers overflow.", 1,
            peer::ORDINARY_DATA),
    row<plain<arm::NEDequantizationLayer, QuantizationLayer>>("DequantizationLayer")
        .only("OutType == F32"),
    row<concatenate>("DepthConcatenateLayer")
        .only(NOT_F16)
        .only("Inputs == 2 and Shape.width == Shape1.width and Shape.height == Shape1.height"),
    row<plain<arm::NEFlattenLayer, ReshapeLayer>>("FlattenLayer"),
    row<plain<arm::NEReshapeLayer, ReshapeLayer>>("ReshapeLayer"),
    row<plain<arm::NEGEMMInterleave4x4, GemmInterleave4x4>>("GEMMInterleave4x4"),
    row<im2col>("Im2Col").only(NOT_F16))

} // namespace acl
