// The Compute Library's functions that move pixels.
#include "benchmark/peers/acl/acl.h"
#include "reference/remap.h"
#include "reference/scale.h"
#include "reference/transpose.h"
#include "reference/warp_affine.h"

#include <arm_compute/runtime/NEON/functions/NERemap.h>
#include <arm_compute/runtime/NEON/functions/NEScale.h>
#include <arm_compute/runtime/NEON/functions/NETranspose.h>
#include <arm_compute/runtime/NEON/functions/NEWarpAffine.h>

namespace acl {

static void scale(Job &job, const Scale &op) {
    using Policy = arm::InterpolationPolicy;
    constexpr Policy POLICIES[] = {Policy::NEAREST_NEIGHBOR, Policy::BILINEAR, Policy::AREA};
    const auto sampling =
        op.sampling == SCALE_CENTER ? arm::SamplingPolicy::CENTER : arm::SamplingPolicy::TOP_LEFT;
    arm::Tensor *src = job.input(op.src);
    const arm::PixelValue outside(op.border.value, src->info()->data_type());
    job.function<arm::NEScale>().configure(src, job.output(op.dst),
                                           arm::ScaleKernelInfo(POLICIES[op.interpolation],
                                                                border_mode(op.border), outside,
                                                                sampling));
}

static arm::InterpolationPolicy policy_of(const Warp &warp) {
    return warp.interpolation == WARP_NEAREST ? arm::InterpolationPolicy::NEAREST_NEIGHBOR
                                              : arm::InterpolationPolicy::BILINEAR;
}

// The library's NEAREST rounds toward zero, which misses the border above and to the left.
static arm::Tensor *map_of(Job &job, const Warp &warp, const AssayTensor &map) {
    arm::Tensor *theirs = job.input(map);
    if (warp.interpolation == WARP_NEAREST)
        job.copy_in.emplace_back([=] {
            auto *positions = reinterpret_cast<float *>(theirs->buffer());
            for (size_t i = 0; i < theirs->info()->total_size() / sizeof(float); i++)
                positions[i] = std::floor(positions[i]);
        });
    return theirs;
}

static void remap(Job &job, const Remap &op) {
    const Warp &warp = op.warp;
    job.function<arm::NERemap>().configure(
        job.input(warp.src), map_of(job, warp, op.map_x), map_of(job, warp, op.map_y),
        job.output(warp.dst), policy_of(warp), border_mode(warp.border), warp.border.value);
}

static void warp_affine(Job &job, const WarpAffine &op) {
    const Warp &warp = op.warp;
    std::array<float, 9> by_columns = {};
    for (int i = 0; i < 6; i++)
        by_columns[i] = assay_get(&op.matrix, {i / 2, i % 2});
    job.function<arm::NEWarpAffine>().configure(job.input(warp.src), job.output(warp.dst),
                                                by_columns, policy_of(warp),
                                                border_mode(warp.border), warp.border.value);
}

// Truncating loses up to 1, and the sums in F32 a little more.
constexpr const char *TRUNCATES = "The Compute Library truncates.";
constexpr double TRUNCATION = 1.25;

// F32 holds these ratios exactly, and at these the library keeps all of a line's first window.
constexpr const char *PLAIN_RATIOS =
    "Shape.width * 2 % OutShape.width == 0 and Shape.height * 2 % OutShape.height == 0 and "
    "Shape.width >= OutShape.width and Shape.height >= OutShape.height and "
    "Shape.width <= 2 * OutShape.width and Shape.height <= 2 * OutShape.height";

constexpr const char *DRIFTS =
    "The Compute Library truncates, and its positions drift as it adds up steps.";
constexpr const char *SHORT_ROWS = "Shape.width <= 300 and Shape.height <= 300";
constexpr const char *FRAME = "Shape.width > 300 and Shape.width <= 2048 and Shape.height <= 2048";

// In pixels: 2048 additions, each of which rounds a position below 2048.
constexpr double FRAME_DRIFT = 2048 * 0x1p-14;

PEER_ROWS(
    row<plain<arm::NETranspose, Transpose>>("Transpose"),
    row<scale>("Scale", "acl_nearest").only("Interpolation == NEAREST and DataType != F16"),
    row<scale>("Scale", "acl_area")
        .only("Interpolation == AREA and DataType == U8")
        .only("Shape.channels == 1") // it reads the first channel for every one
        .only(ROOM_FOR_BORDER)
        .only(PLAIN_RATIOS),
    row<scale>("Scale").only("Interpolation == BILINEAR and DataType == F32").only(ROOM_FOR_BORDER),
    row<scale>("Scale", "acl_bytes")
        .only("Interpolation == BILINEAR and DataType == U8")
        .only(ROOM_FOR_BORDER)
        .differs(TRUNCATES, TRUNCATION),
    bordered_row<remap>("Remap", "acl_nearest").only("Interpolation == NEAREST"),
    bordered_row<remap>("Remap").only("Interpolation == BILINEAR").differs(TRUNCATES, TRUNCATION),
    bordered_row<warp_affine>("WarpAffine").only(SHORT_ROWS).differs(DRIFTS, TRUNCATION, 0.01),
    bordered_row<warp_affine>("WarpAffine", "acl_nearest_frame")
        .only(FRAME)
        .only("Interpolation == NEAREST")
        .differs(DRIFTS, 0, 2 * FRAME_DRIFT),
    bordered_row<warp_affine>("WarpAffine", "acl_frame")
        .only(FRAME)
        .only("Interpolation == BILINEAR")
        .differs(DRIFTS, 2 * FRAME_DRIFT * 255 + TRUNCATION, 0.01))

} // namespace acl
