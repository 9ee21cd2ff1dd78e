// Phase: the direction of each S16 gradient (dx, dy), as the U8 angle from the x axis towards the
// y axis. The gradient (0, 0) has the angle 0.
//
//   Angles    dst
//   SIGNED    in 256ths of a turn
//   UNSIGNED  in degrees from 0 to 180, with opposite directions alike
//
// A result lies within 1 of the real angle, measured round the circle: so 255 is next to 0, and 180
// is the same as 0. The reference rounds to nearest; the Compute Library's truncates degrees.
#ifndef ASSAY_REFERENCE_PHASE_H
#define ASSAY_REFERENCE_PHASE_H

#include <assay/operator.h>

typedef enum { PHASE_SIGNED, PHASE_UNSIGNED } PhaseAngles;

typedef struct {
    AssayShape shape;
    PhaseAngles angles;
    AssayTensor dx, dy, dst;
} Phase;

static inline int phase_period(PhaseAngles angles) {
    return angles == PHASE_SIGNED ? 256 : 180;
}

// The radians after which angles repeat.
double phase_span(PhaseAngles angles);

// The angle as a share of that span, from 0 up to 1.
double phase_share(PhaseAngles angles, double dx, double dy);

double phase_element(const void *args, int tensor, AssayPoint at);
double phase_bound(const void *args, const AssayElement *element);

#endif
