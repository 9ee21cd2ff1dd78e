#include "kernels/addition_plan.h"
#include "kernels/gpu/layer.h"
#include "kernels/gpu/packets.h"

// An int4 of the least and the greatest result, and a quantised type's flip.
static AssayArg arg_limits(const ArithmeticAddition *op, const AdditionPlan *sums) {
    const AssayTypeInfo *type = &assay_types[op->type];
    if (is_quantised(op->type))
        return assay_arg_int4(sums->low, sums->high, unsigned_flip(op->type), 0);
    if (type->is_float || op->policy == ADDITION_WRAP)
        return assay_arg_int4(INT32_MIN, INT32_MAX, 0, 0);
    return assay_arg_int4((int)type->lowest, (int)type->highest, 0, 0);
}

static void plan(AssayCall *call) {
    const ArithmeticAddition *op = call->args;
    const AdditionPlan sums = addition_plan(op);
    const AssayLaunch launch = {
        .source = "arithmetic_addition",
        .entry = "add_packets",
        .uses = "layer packets",
        .defines = {PACKET_DEFINES(op->type), {"QUANTISED", is_quantised(op->type)}},
        .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(&sums.a), assay_arg_tensor(&sums.b),
                 assay_arg_shape(sums.dst.shape),
                 assay_arg_int4(sums.a.shape.width == 1, sums.b.shape.width == 1, 0, 0),
                 arg_ramp(op->activation),
                 arg_four_floats(sums.a_factor, sums.b_factor, sums.offset, 0),
                 arg_limits(op, &sums)}};
    gpu_launch_packed(call, &launch, sums.dst.shape, packet_size(op->type));
}

ASSAY_KERNELS({"ArithmeticAddition", "GPU", "default", .prepare = plan, .tile = {PACKET_BYTES}})
