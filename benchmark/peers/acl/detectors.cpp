// The Compute Library's functions that find extremes, corners and edges. Its arrays stop counting
// when they are full, so each has room for every pixel.
#include "benchmark/peers/acl/acl.h"
#include "reference/canny_edge.h"
#include "reference/fast_corners.h"
#include "reference/harris_corners.h"
#include "reference/min_max_location.h"

#include <arm_compute/runtime/NEON/functions/NECannyEdge.h>
#include <arm_compute/runtime/NEON/functions/NEFastCorners.h>
#include <arm_compute/runtime/NEON/functions/NEHarrisCorners.h>
#include <arm_compute/runtime/NEON/functions/NEMinMaxLocation.h>

namespace acl {

struct Found {
    explicit Found(size_t room) : places(room) {
    }

    union {
        int32_t whole;
        float real;
    } value = {};
    arm::Coordinates2DArray places;
};

static Found &extreme_output(Job &job, const MinMaxLocation &op, const Extreme &extreme) {
    Found &found = job.keep<Found>(assay_elements(op.shape));
    job.copy_out.emplace_back([&] {
        assay_set(&extreme.value, {}, op.type == ASSAY_F32 ? found.value.real : found.value.whole);
        peer::List list(extreme.locations, extreme.count);
        for (size_t i = 0; i < found.places.num_values(); i++)
            list.add(found.places.at(i).x, found.places.at(i).y);
    });
    return found;
}

static void min_max_location(Job &job, const MinMaxLocation &op) {
    Found &min = extreme_output(job, op, op.min), &max = extreme_output(job, op, op.max);
    job.function<arm::NEMinMaxLocation>().configure(job.input(op.src), &min.value, &max.value,
                                                    &min.places, &max.places);
}

// For a job that already has its function. That only appends, so each run first clears the array.
template <class Operator> static arm::KeyPointArray *corners_output(Job &job, const Operator &op) {
    auto &corners = job.keep<arm::KeyPointArray>(assay_elements(op.shape));
    job.run = [&corners, detect = job.run] {
        corners.clear();
        detect();
    };
    job.copy_out.emplace_back([&] {
        peer::List list(op.corners, op.count);
        for (size_t i = 0; i < corners.num_values(); i++)
            list.add(corners.at(i).x, corners.at(i).y, corners.at(i).strength);
    });
    return &corners;
}

static void fast_corners(Job &job, const FastCorners &op) {
    auto &function = job.function<arm::NEFastCorners>();
    function.configure(job.input(op.src), op.threshold, op.suppress, corners_output(job, op),
                       arm::BorderMode::UNDEFINED);
}

static void canny_edge(Job &job, const CannyEdge &op) {
    job.function<arm::NECannyEdge>().configure(job.input(op.src), job.output(op.dst), op.high,
                                               op.low, op.size, op.norm == MAGNITUDE_L1 ? 1 : 2,
                                               border_mode(op.border), op.border.value);
}

static void harris_corners(Job &job, const HarrisCorners &op) {
    auto &function = job.function<arm::NEHarrisCorners>();
    function.configure(job.input(op.src), op.threshold, op.min_distance, op.sensitivity,
                       op.gradient_size, op.block_size, corners_output(job, op),
                       border_mode(op.border), op.border.value);
}

constexpr const char *NO_STRENGTHS = "The Compute Library gives every corner a strength of 1.";
constexpr const char *ROUGH_ROOTS =
    "The Compute Library takes an 8-bit estimate of the root, and truncates it.";
constexpr const char *RECURSES =
    "The Compute Library follows edges by recursion, so a long one overflows its stack.";
constexpr const char *QUADRATIC =
    "The Compute Library weighs every pair of candidates, which is too slow on noise.";

// Neither of the last two matters on a small image, where a share of outliers would say little.
constexpr const char *SMALL = "Shape.count < 65536";
constexpr const char *LARGE = "Shape.count >= 65536";

// With UNDEFINED, the library keeps Size / 2 + 1 pixels from each side, and fills a border round
// the rest to stop its tracing. If nothing is left, the rest's size wraps round. And it fills only
// padding, so a last vector of 8 that ends inside the image leaves edges for the tracing to follow.
static peer::Row canny_row() {
    return bordered_row<canny_edge>("CannyEdge")
        .only("BorderMode != UNDEFINED or min(Shape.width, Shape.height) > Size + 1")
        .only("BorderMode != UNDEFINED or (Shape.width - Size - 1) % 8 < 7 - Size / 2");
}

// To the library, a corner of strength 0 is none.
PEER_ROWS(image_row<min_max_location>("MinMaxLocation"),
          image_row<fast_corners>("FastCorners").only("Suppress and Threshold > 0"),
          image_row<fast_corners>("FastCorners")
              .only("not Suppress")
              .differs(NO_STRENGTHS, UINT8_MAX)
              .does(ASSAY_LESS_WORK),
          canny_row().only("Norm == L1").only(SMALL),
          canny_row().only("Norm == L1").only(LARGE).differs(RECURSES, 0, peer::ORDINARY_DATA),
          canny_row().only("Norm == L2").only(LARGE).differs(ROUGH_ROOTS, 0, 0.01),
          bordered_row<harris_corners>("HarrisCorners").only(SMALL),
          bordered_row<harris_corners>("HarrisCorners")
              .only(LARGE)
              .differs(QUADRATIC, 0, peer::ORDINARY_DATA))

} // namespace acl
