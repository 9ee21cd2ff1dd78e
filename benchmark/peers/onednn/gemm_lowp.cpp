#include "benchmark/peers/onednn/onednn.h"

extern "C" {
#include "reference/gemm_lowp.h"
}

#include <algorithm>
#include <cmath>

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

// The library's fast kernels take only a signed b, and it can pack only a dense one.
AssayTensor signed_b(Dnnl &job, const AssayTensor &b) {
    const int flip = b.type == ASSAY_QASYMM8 ? 0x80 : 0;
    if (!flip && !b.constant)
        return b;
    AssayTensor copy = assay_tensor(ASSAY_QASYMM8_SIGNED, b.shape);
    copy.data = job.keep<std::vector<int8_t>>(assay_elements(b.shape)).data();
    copy.zero_point = b.zero_point - flip;
    copy.constant = b.constant;
    const Step fill = [=] {
        for (int y = 0; y < b.shape.height; y++) {
            const auto *from = static_cast<const uint8_t *>(assay_row(&b, y));
            std::transform(from, from + b.shape.width, static_cast<uint8_t *>(assay_row(&copy, y)),
                           [=](uint8_t byte) { return byte ^ flip; });
        }
    };
    if (b.constant)
        fill();
    else
        job.copy_in.push_back(fill);
    return copy;
}

// Only a constant b may be packed beforehand, as for every other kernel.
void multiply(Dnnl &job, const GemmLowp &op) {
    const AssayTensor weights = signed_b(job, op.b);
    dnnl::primitive_attr attributes;
    set_zero_point(job, attributes, DNNL_ARG_SRC, op.a.zero_point);
    set_zero_point(job, attributes, DNNL_ARG_WEIGHTS, weights.zero_point);
    if (op.stage == STAGE_FIXED_POINT)
        set_output_stage(job, attributes, op);
    const bool has_bias = op.bias.shape.width > 0;
    const Desc b = matrix(weights);
    const Desc bias = has_bias ? matrix(op.bias) : Desc();
    job.use(dnnl::matmul::primitive_desc(job.engine, matrix(op.a),
                                         op.constant_b ? any_layout(b) : b, bias, matrix(op.dst),
                                         attributes));
    job.bind(DNNL_ARG_SRC, op.a, matrix(op.a));
    job.bind(DNNL_ARG_WEIGHTS, weights, b);
    job.bind(DNNL_ARG_DST, op.dst, matrix(op.dst));
    if (has_bias)
        job.bind(DNNL_ARG_BIAS, op.bias, bias);
}

Row row() {
    return Row::of<multiply>("GEMMLowp", "CPU", "onednn");
}

} // namespace

// Its sums go by way of F32 whenever it has to correct them: for a zero point, and on a CPU that
// multiplies only unsigned by signed bytes, for the 128 that it adds to a. Without zero points, a
// product is 2^14 at most, so F32 holds a sum of 1024 exactly.
#define IS_EXACT "(DataType == QASYMM8_SIGNED and OffsetA == 0 and OffsetB == 0 and K <= 1024)"

// Below 2^31, each of four roundings to F32 is by 64 at most.
PEER_ROWS(row().only("OutputStage == NONE").only(IS_EXACT),
          row()
              .only("OutputStage == NONE")
              .only("not " IS_EXACT)
              .differs("its sums go by way of F32, which rounds those beyond 2^24", 4 * 64),
          row()
              .only("OutputStage == FIXED_POINT and Multiplier > 0")
              .differs("it requantises in F32, and rounds once", 1))
