#include "benchmark/peers/onednn/onednn.h"

extern "C" {
#include "reference/gemm_lowp.h"
}

using namespace peer;

namespace {

using Type = dnnl::memory::data_type;

// The stride of a single row may be anything, but the library wants at least its width.
Desc matrix(const AssayTensor &tensor) {
    const AssayShape shape = tensor.shape;
    const Type bytes = tensor.type == ASSAY_QASYMM8 ? Type::u8 : Type::s8;
    return {{shape.height, shape.width},
            tensor.type == ASSAY_S32 ? Type::s32 : bytes,
            {shape.height > 1 ? tensor.stride : shape.width, 1}};
}

// The library takes zero points and scales as arguments of each run.
template <class Number> void pass(Dnnl &job, int argument, Type type, Number value) {
    job.pass(argument, dnnl::memory({{1}, type, {1}}, job.engine, &job.keep<Number>(value)));
}

// A zero point of 0 is left out, since the library is faster without one.
void set_zero_point(Dnnl &job, dnnl::primitive_attr &attributes, int argument, int32_t value) {
    if (value == 0)
        return;
    attributes.set_zero_points_mask(argument, 0);
    pass(job, DNNL_ARG_ATTR_ZERO_POINTS | argument, Type::s32, value);
}

// The library divides by the output's scale, and clips before that.
void set_output_stage(Dnnl &job, dnnl::primitive_attr &attributes, const GemmLowp &op) {
    const Requantiser &stage = op.requantiser;
    const double step = std::ldexp(1.0 / stage.multiplier, 31 + stage.shift);
    attributes.set_scales_mask(DNNL_ARG_DST, 0);
    pass(job, DNNL_ARG_ATTR_SCALES | DNNL_ARG_DST, Type::f32, static_cast<float>(step));
    set_zero_point(job, attributes, DNNL_ARG_DST, stage.offset);
    if (stage.high - stage.low == UINT8_MAX)
        return;
    dnnl::post_ops steps;
    steps.append_eltwise(dnnl::algorithm::eltwise_clip,
                         static_cast<float>((stage.low - stage.offset) * step),
                         static_cast<float>((stage.high - stage.offset) * step));
    attributes.set_post_ops(steps);
}

// Only a constant b may be packed beforehand, as for every other kernel.
void multiply(Dnnl &job, const GemmLowp &op) {
    dnnl::primitive_attr attributes;
    set_zero_point(job, attributes, DNNL_ARG_SRC, op.a.zero_point);
    set_zero_point(job, attributes, DNNL_ARG_WEIGHTS, op.b.zero_point);
    if (op.stage == STAGE_FIXED_POINT)
        set_output_stage(job, attributes, op);
    const bool has_bias = op.bias.shape.width > 0;
    const Desc b = matrix(op.b);
    const Desc bias = has_bias ? matrix(op.bias) : Desc();
    job.use(dnnl::matmul::primitive_desc(job.engine, matrix(op.a),
                                         op.constant_b ? any_layout(b) : b, bias, matrix(op.dst),
                                         attributes));
    job.bind(DNNL_ARG_SRC, op.a, matrix(op.a));
    job.bind(DNNL_ARG_WEIGHTS, op.b, b);
    job.bind(DNNL_ARG_DST, op.dst, matrix(op.dst));
    if (has_bias)
        job.bind(DNNL_ARG_BIAS, op.bias, bias);
}

Row row() {
    return Row::of<multiply>("GEMMLowp", "CPU", "onednn");
}

} // namespace

PEER_ROWS(row().only("OutputStage == NONE"),
          row()
              .only("OutputStage == FIXED_POINT and Multiplier > 0")
              .differs("it requantises in F32, and rounds once", 1))
