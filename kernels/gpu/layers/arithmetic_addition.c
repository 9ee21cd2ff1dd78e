// ArithmeticAddition, and ElementwiseLayer, which broadcasts alike.
#include "kernels/common/addition_plan.h"
#include "kernels/gpu/layer.h"
#include "kernels/gpu/packets.h"
#include "reference/elementwise_layer.h"

// The least and the greatest result, for integers.
typedef struct {
    int lowest, highest;
} Limits;

static Limits limits_of(const ArithmeticAddition *op, const AdditionPlan *sums) {
    const AssayTypeInfo *type = &assay_types[op->type];
    if (is_quantised(op->type))
        return (Limits){sums->low, sums->high};
    if (type->is_float || op->policy == ADDITION_WRAP)
        return (Limits){INT32_MIN, INT32_MAX};
    return (Limits){(int)type->lowest, (int)type->highest};
}

static void plan(AssayCall *call, bool multiplies, bool takes_greater) {
    const ArithmeticAddition *op = call->args;
    const AdditionPlan sums = addition_plan(op);
    const Limits limits = limits_of(op, &sums);
    const AssayLaunch launch = {
        .source = "arithmetic_addition",
        .entry = "add_packets",
        .uses = "ramp packets",
        .defines = {PACKET_DEFINES(op->type),
                    {"QUANTISED", is_quantised(op->type)},
                    {"PRODUCT", multiplies},
                    {"MAXIMUM", takes_greater}},
        .args = {packet_output("dst", &op->dst), packet_input("a", &sums.a),
                 packet_input("b", &sums.b), assay_flag("a_repeats", sums.a.shape.width == 1),
                 assay_flag("b_repeats", sums.b.shape.width == 1), RAMP_ARGS(op->activation),
                 assay_float("a_factor", sums.a_factor), assay_float("b_factor", sums.b_factor),
                 assay_float("offset", sums.offset), assay_int("lowest", limits.lowest),
                 assay_int("highest", limits.highest), assay_int("flip", unsigned_flip(op->type))}};
    gpu_launch_packed(call, &launch, sums.dst.shape, packet_size(op->type));
}

static void plan_addition(AssayCall *call) {
    plan(call, false, false);
}

static void plan_elementwise(AssayCall *call) {
    const ElementwiseLayer *op = call->args;
    plan(call, op->operation == ELEMENTWISE_PRODUCT, op->operation == ELEMENTWISE_MAXIMUM);
}

ASSAY_KERNELS({"ArithmeticAddition", "GPU", "default", .prepare = plan_addition,
               .tile = {PACKET_BYTES}},
              {"ElementwiseLayer", "GPU", "default", .prepare = plan_elementwise,
               .tile = {PACKET_BYTES}})
