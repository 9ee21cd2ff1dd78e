// What the adapters of optical flow share.
#ifndef ASSAY_PEERS_FLOW_H
#define ASSAY_PEERS_FLOW_H

#include "benchmark/peers/adapter.h"
#include "reference/optical_flow.h"

#include <cmath>

namespace peer {

// Trackers that step differently agree only once they have settled, and only on most points.
constexpr const char *SETTLED_FLOW =
    "Window >= 15 and Iterations >= 10 and Epsilon <= 0.0001 and Points >= 100";

// The libraries go on tracking a window that overlaps the border. Assay loses it.
inline void write_motion(const OpticalFlow &op, int i, double right, double down, bool is_found) {
    const auto fits = [&](double x, double y) {
        return flow_fits(op.shape, op.window,
                         {int(std::lround(x * FLOW_TICKS)), int(std::lround(y * FLOW_TICKS))});
    };
    const double x = assay_get(&op.points, {0, i}), y = assay_get(&op.points, {1, i});
    const bool is_tracked = is_found && fits(x, y) && fits(x + right, y + down);
    assay_set(&op.dst, {0, i}, is_tracked ? x + right : x);
    assay_set(&op.dst, {1, i}, is_tracked ? y + down : y);
    assay_set(&op.tracked, {0, i}, is_tracked);
}

} // namespace peer

#endif
