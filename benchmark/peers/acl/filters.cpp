// The Compute Library's filters over a pixel's neighbourhood.
#include "benchmark/peers/acl/acl.h"
#include "reference/convolution.h"
#include "reference/neighbourhood.h"
#include "reference/sobel.h"

#include <arm_compute/runtime/NEON/functions/NEConvolution.h>
#include <arm_compute/runtime/NEON/functions/NEDerivative.h>
#include <arm_compute/runtime/NEON/functions/NEDilate.h>
#include <arm_compute/runtime/NEON/functions/NEErode.h>
#include <arm_compute/runtime/NEON/functions/NEGaussian3x3.h>
#include <arm_compute/runtime/NEON/functions/NEGaussian5x5.h>
#include <arm_compute/runtime/NEON/functions/NEMedian3x3.h>
#include <arm_compute/runtime/NEON/functions/NEScharr3x3.h>
#include <arm_compute/runtime/NEON/functions/NESobel3x3.h>
#include <arm_compute/runtime/NEON/functions/NESobel5x5.h>
#include <arm_compute/runtime/NEON/functions/NESobel7x7.h>
#include <arm_compute/runtime/Scheduler.h>

namespace acl {

template <class Function> static void filter(Job &job, const ImageFilter &op) {
    job.function<Function>().configure(job.input(op.src), job.output(op.dst),
                                       border_mode(op.border), op.border.value);
}

template <class Function, class Operator = GradientFilter>
static void gradients(Job &job, const Operator &op) {
    job.function<Function>().configure(job.input(op.src), job.output(op.dx), job.output(op.dy),
                                       border_mode(op.border), op.border.value);
}

static void sobel(Job &job, const Sobel &op) {
    if (op.size == 3)
        gradients<arm::NESobel3x3>(job, op);
    else if (op.size == 5)
        gradients<arm::NESobel5x5>(job, op);
    else
        gradients<arm::NESobel7x7>(job, op);
}

static std::vector<int16_t> weights_of(const AssayTensor &tensor) {
    std::vector<int16_t> weights;
    for (int y = 0; y < tensor.shape.height; y++)
        for (int x = 0; x < tensor.shape.width; x++)
            weights.push_back(assay_get(&tensor, {x, y}));
    return weights;
}

template <class Function, class... Sides>
static void convolve(Job &job, const Convolution &op, Sides... sides) {
    job.function<Function>().configure(job.input(op.src), job.output(op.dst),
                                       weights_of(op.mask).data(), sides..., op.divisor,
                                       border_mode(op.border), op.border.value);
}

static void convolution(Job &job, const Convolution &op) {
    const auto [width, height] = op.kernel;
    if (width != height) // the header calls these rows and columns, but means them so
        convolve<arm::NEConvolutionRectangle>(job, op, width, height);
    else if (width == 3)
        convolve<arm::NEConvolution3x3>(job, op);
    else if (width == 5)
        convolve<arm::NEConvolution5x5>(job, op);
    else if (width == 7)
        convolve<arm::NEConvolution7x7>(job, op);
    else
        convolve<arm::NEConvolution9x9>(job, op);
}

// The library's functions factor a whole mask of S16, which cannot hold the products of Assay's
// factors. So this runs the three kernels that they would.
template <int SIZE> static void separate(Job &job, const Convolution &op) {
    const bool is_undefined = op.border.mode == BORDER_UNDEFINED;
    arm::Tensor *src = job.input(op.src);
    arm::Tensor *sums = job.tensor({src->info()->tensor_shape(), 1, arm::DataType::S32});
    auto &fill = job.keep<arm::NEFillBorderKernel>();
    auto &across = job.keep<arm::NESeparableConvolutionHorKernel<SIZE>>();
    auto &down = job.keep<arm::NESeparableConvolutionVertKernel<SIZE>>();
    across.configure(src, sums, weights_of(op.row).data(), is_undefined);
    down.configure(sums, job.output(op.dst), weights_of(op.column).data(), op.divisor,
                   is_undefined);
    fill.configure(src, across.border_size(), border_mode(op.border), uint8_t(op.border.value));
    job.run = [&] {
        arm::Scheduler::get().schedule(&fill, arm::Window::DimZ);
        arm::Scheduler::get().schedule(&across, arm::Window::DimY);
        arm::Scheduler::get().schedule(&down, arm::Window::DimY);
    };
}

static void separable_convolution(Job &job, const Convolution &op) {
    if (op.kernel.width == 5)
        separate<5>(job, op);
    else if (op.kernel.width == 7)
        separate<7>(job, op);
    else
        separate<9>(job, op);
}

constexpr const char *RECIPROCAL = "The Compute Library multiplies by an F32 reciprocal.";

PEER_ROWS(bordered_row<sobel>("Sobel"), bordered_row<gradients<arm::NEScharr3x3>>("Scharr"),
          bordered_row<gradients<arm::NEDerivative>>("Derivative"),
          bordered_row<convolution>("Convolution").only("not Separable").differs(RECIPROCAL, 1),
          bordered_row<separable_convolution>("Convolution", "acl_separable")
              .only("Separable and Kernel.width == Kernel.height and Kernel.width >= 5")
              .differs(RECIPROCAL, 1),
          bordered_row<filter<arm::NEGaussian3x3>>("Gaussian3x3"),
          bordered_row<filter<arm::NEGaussian5x5>>("Gaussian5x5"),
          bordered_row<filter<arm::NEMedian3x3>>("Median3x3"),
          bordered_row<filter<arm::NEDilate>>("Dilate"),
          bordered_row<filter<arm::NEErode>>("Erode"))

} // namespace acl
