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

// The library takes a whole mask, and finds for itself whether it is separable.
static std::vector<int16_t> whole_mask(const Convolution &op) {
    std::vector<int16_t> mask;
    for (int y = 0; y < op.kernel.height; y++)
        for (int x = 0; x < op.kernel.width; x++)
            mask.push_back(op.separable ? assay_get(&op.row, {x}) * assay_get(&op.column, {y})
                                        : assay_get(&op.mask, {x, y}));
    return mask;
}

template <class Function, class... Sides>
static void convolve(Job &job, const Convolution &op, Sides... sides) {
    job.function<Function>().configure(job.input(op.src), job.output(op.dst), whole_mask(op).data(),
                                       sides..., op.divisor, border_mode(op.border),
                                       op.border.value);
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

PEER_ROWS(image_row<sobel>("Sobel"), image_row<gradients<arm::NEScharr3x3>>("Scharr"),
          image_row<gradients<arm::NEDerivative>>("Derivative"),
          image_row<convolution>("Convolution"),
          image_row<filter<arm::NEGaussian3x3>>("Gaussian3x3"),
          image_row<filter<arm::NEGaussian5x5>>("Gaussian5x5"),
          image_row<filter<arm::NEMedian3x3>>("Median3x3"),
          image_row<filter<arm::NEDilate>>("Dilate"), image_row<filter<arm::NEErode>>("Erode"))

} // namespace acl
