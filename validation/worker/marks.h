// The places in a tensor that get special values.
#ifndef ASSAY_VALIDATION_MARKS_H
#define ASSAY_VALIDATION_MARKS_H

#include <assay/random.h>
#include <assay/tensor.h>

// A random place that keeps clear of the tensor's rim, and of its edges if there is room.
AssayPoint inner_point(const AssayTensor *tensor, AssayRandom *random);

// The lines of a shape along its longest dimension.
int mark_line_length(AssayShape shape);
int mark_line_count(AssayShape shape);

// Marks go to one line after another, and start over when the lines run out. Mark 0 is the last
// element of the last line and mark 1 the first of the line before. The others lie on either side
// of powers of two, where a kernel's blocks meet, and a few at random. `mirrored` counts the lines
// and the two ends the other way.
AssayPoint mark_point(AssayShape shape, int mark, bool mirrored, AssayRandom *random);

#endif
