// The Compute Library's conversions between colour formats.
#include "benchmark/peers/acl/acl.h"
#include "reference/color_convert.h"

#include <arm_compute/runtime/MultiImage.h>
#include <arm_compute/runtime/NEON/functions/NEColorConvert.h>

#include <variant>

namespace acl {

using Image = std::variant<arm::Tensor *, arm::MultiImage *>;

// `carry` gets each of Assay's planes with the library's.
template <class Carry>
static Image image_like(Job &job, const AssayImage &ours, AssayShape shape, const Carry &carry) {
    using Format = arm::Format;
    constexpr Format FORMATS[] = {Format::RGB888,  Format::RGBA8888, Format::U8,
                                  Format::YUYV422, Format::UYVY422,  Format::NV12,
                                  Format::NV21,    Format::IYUV,     Format::YUV444};
    const int *samples = assay_formats[ours.format].samples;
    if (samples[1] == 0) {
        arm::Tensor *theirs =
            job.tensor(arm::TensorInfo(shape.width, shape.height, FORMATS[ours.format]));
        carry(ours.planes[0], theirs);
        return theirs;
    }
    auto *theirs = job.holder<arm::MultiImage>(shape.width, shape.height, FORMATS[ours.format]);
    for (int i = 0; i < ASSAY_MAX_PLANES && samples[i] > 0; i++)
        carry(ours.planes[i], theirs->plane(i));
    return theirs;
}

static void color_convert(Job &job, const ColorConvert &op) {
    const Image src = image_like(job, op.src, op.shape,
                                 [&](auto &ours, auto *theirs) { job.feed(ours, theirs); });
    const Image dst = image_like(job, op.dst, op.shape,
                                 [&](auto &ours, auto *theirs) { job.fetch(theirs, ours); });
    std::visit(
        [&](auto *from, auto *to) { job.function<arm::NEColorConvert>().configure(from, to); }, src,
        dst);
}

#define FROM_RGB "(From == RGB or From == RGBA)"
#define FROM_PACKED "(From == YUYV or From == UYVY)"
#define FROM_PLANAR "(From == NV12 or From == NV21 or From == IYUV)"
#define TO_RGB "(To == RGB or To == RGBA)"

PEER_ROWS(row<color_convert>("ColorConvert", "acl_move")
              .only(FROM_RGB " and " TO_RGB " or " FROM_PACKED
                             " and (To == NV12 or To == IYUV) or " FROM_PLANAR
                             " and (To == IYUV or To == YUV444) or From == IYUV and To == NV12"),
          row<color_convert>("ColorConvert")
              .only("(" FROM_PACKED " or " FROM_PLANAR ") and " TO_RGB
                    " or From == RGB and To == GREY or " FROM_RGB
                    " and (To == NV12 or To == IYUV or To == YUV444)")
              .differs("The Compute Library truncates, and does so before it averages U and V.",
                       2.5))

} // namespace acl
