// The Compute Library's histograms of oriented gradients.
#include "benchmark/peers/acl/acl.h"
#include "reference/hog_descriptor.h"
#include "reference/hog_detector.h"

#include <arm_compute/runtime/Array.h>
#include <arm_compute/runtime/HOG.h>
#include <arm_compute/runtime/MultiHOG.h>
#include <arm_compute/runtime/NEON/functions/NEHOGDescriptor.h>
#include <arm_compute/runtime/NEON/functions/NEHOGDetector.h>
#include <arm_compute/runtime/NEON/functions/NEHOGMultiDetection.h>

namespace acl {

static arm::Size2D size_of(AssayPair pair) {
    return arm::Size2D(pair.width, pair.height);
}

static arm::HOGInfo hog_info(const Hog &hog, AssayPair window) {
    using Norm = arm::HOGNormType;
    constexpr Norm NORMS[] = {Norm::L2_NORM, Norm::L2HYS_NORM, Norm::L1_NORM};
    return arm::HOGInfo(
        size_of(hog.cell), size_of(hog_times(hog.block, hog.cell)),
        size_of(hog_extent(&hog, window)), size_of(hog_times(hog.block_step, hog.cell)), hog.bins,
        NORMS[hog.norm], hog.clip,
        hog.angles == PHASE_SIGNED ? arm::PhaseType::SIGNED : arm::PhaseType::UNSIGNED);
}

static void load_model(arm::HOG &theirs, const HogModel &ours) {
    theirs.init(hog_info(ours.hog, ours.window));
    memcpy(theirs.descriptor(), ours.weights.data, assay_row_bytes(&ours.weights));
}

template <class Operator>
static arm::Tensor *describe(Job &job, const Operator &op, const arm::HOG &hog) {
    arm::Tensor *features =
        job.tensor(arm::TensorInfo(*hog.info(), op.shape.width, op.shape.height));
    job.function<arm::NEHOGDescriptor>().configure(job.input(op.src), features, &hog,
                                                   border_mode(op.border), op.border.value);
    return features;
}

static void hog_descriptor(Job &job, const HogDescriptor &op) {
    auto &hog = job.keep<arm::HOG>();
    hog.init(hog_info(op.hog, {1, 1}));
    job.fetch(describe(job, op, hog), op.dst);
}

// The library's list has room for every window, since it would be cut short before suppression.
static arm::DetectionWindowArray *window_list(Job &job, const HogDetector &op) {
    size_t room = 0;
    for (int i = 0; i < op.model_count; i++)
        room += size_of(hog_windows(&op.models[i], op.shape)).area();
    auto &found = job.keep<arm::DetectionWindowArray>(room);
    job.then([&found] { found.clear(); });
    job.copy_out.emplace_back([&] {
        peer::List list(op.windows, op.count);
        for (size_t i = 0; i < found.num_values(); i++)
            list.add(found.at(i).x, found.at(i).y, found.at(i).idx_class, found.at(i).score);
    });
    return &found;
}

static void hog_detector(Job &job, const HogDetector &op) {
    auto &hog = job.keep<arm::HOG>();
    load_model(hog, op.models[0]);
    arm::Tensor *features = describe(job, op, hog);
    arm::DetectionWindowArray *found = window_list(job, op);
    job.function<arm::NEHOGDetector>().configure(
        features, &hog, found, size_of(hog_window_stride(&op.models[0])), op.threshold);
}

static void hog_multi_detection(Job &job, const HogDetector &op) {
    auto &hogs = job.keep<arm::MultiHOG>(op.model_count);
    auto &strides = job.keep<arm::Size2DArray>(op.model_count);
    for (int i = 0; i < op.model_count; i++) {
        load_model(*static_cast<arm::HOG *>(hogs.model(i)), op.models[i]);
        strides.push_back(size_of(hog_window_stride(&op.models[i])));
    }
    arm::DetectionWindowArray *found = window_list(job, op);
    job.function<arm::NEHOGMultiDetection>().configure(
        job.input(op.src), &hogs, found, &strides, border_mode(op.border), op.border.value,
        op.threshold, op.min_distance > 0, op.min_distance);
}

constexpr const char *ROUNDS = "The Compute Library rounds each gradient's length and angle.";
constexpr const char *SKIPS = "The Compute Library rounds each gradient's length and angle, and "
                              "leaves out the last row and column of windows.";

// With these, the windows that the library leaves out are a small share.
constexpr const char *MANY_WINDOWS = "Shape.width >= 640 and Shape.height >= 480";

// The library counts a window's blocks as its size over their stride. So it leaves out the last
// BlockCells / BlockStep - 1 rows and columns of windows, and with a longer step it scores windows
// that lie outside the features.
#define USUAL_BLOCKS(model)                                                     \
    "BlockCells" #model ".width == 2 and BlockCells" #model ".height == 2 and " \
    "max(BlockStep.width, BlockStep.height) <= 2"

// It rounds a length to a whole number, and an angle to a degree, or to 1/256 of a turn. That
// moves about Bins / 360 of a vote, and averages out over a cell. No bound follows from it that
// would be of use, so the tolerance is measured, for the bins and cells below.
#define USUAL_CELLS(model, side) \
    "Bins" #model " <= 9 and min(Cell" #model ".width, Cell" #model ".height) >= " #side

PEER_ROWS(row<hog_descriptor>("HOGDescriptor")
              .only("Norm != L1")
              .only("Cell.width * Cell.height >= 16")
              .only(ROOM_FOR_BORDER)
              .differs(ROUNDS, 0.05, 0.01),
          row<hog_detector>("HOGDetector")
              .only(MANY_WINDOWS)
              .only(USUAL_BLOCKS() " and " USUAL_CELLS(, 8))
              .differs(SKIPS, 0.05, 0.2)
              .does(ASSAY_LESS_WORK),
          row<hog_multi_detection>("HOGMultiDetection")
              .only(USUAL_BLOCKS(0) " and " USUAL_CELLS(0, 8))
              .only(USUAL_BLOCKS(1) " and " USUAL_CELLS(1, 8))
              .only(USUAL_BLOCKS(2) " and " USUAL_CELLS(2, 6))
              .only(MANY_WINDOWS)
              .differs(SKIPS, 0.05, 0.4)
              .does(ASSAY_LESS_WORK))

} // namespace acl
