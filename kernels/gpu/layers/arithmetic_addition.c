// ArithmeticAddition, and ElementwiseLayer, which broadcasts alike.
#include "kernels/common/addition_plan.h"
#include "kernels/gpu/layer.h"
#include "kernels/gpu/packets.h"
#include "reference/elementwise_layer.h"

// An int4 of the least and the greatest result, and a quantised type's flip.
static AssayArg arg_limits(const ArithmeticAddition *op, const AdditionPlan *sums) {
    const AssayTypeInfo *type = &assay_types[op->type];
    if (is_quantised(op->type))
        return assay_arg_int4(sums->low, sums->high, unsigned_flip(op->type), 0);
    if (type->is_float || op->policy == ADDITION_WRAP)
        return assay_arg_int4(INT32_MIN, INT32_MAX, 0, 0);
    return assay_arg_int4((int)type->lowest, (int)type->highest, 0, 0);
}

static void plan(AssayCall *call, bool multiplies, bool takes_greater) {
    const ArithmeticAddition *op = call->args;
    const AdditionPlan sums = addition_plan(op);
    const AssayLaunch launch = {
        .source = "arithmetic_addition",
        .entry = "add_packets",
        .uses = "layer packets",
        .defines = {PACKET_DEFINES(op->type),
                    {"QUANTISED", is_quantised(op->type)},
                    {"PRODUCT", multiplies},
                    {"MAXIMUM", takes_greater}},
        .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(&sums.a), assay_arg_tensor(&sums.b),
                 assay_arg_shape(sums.dst.shape),
                 assay_arg_int4(sums.a.shape.width == 1, sums.b.shape.width == 1, 0, 0),
                 arg_ramp(op->activation),
                 arg_four_floats(sums.a_factor, sums.b_factor, sums.offset, 0),
                 arg_limits(op, &sums)}};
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
