#include "validation/worker/marks.h"

#include "reference/lines.h"

enum { ENDS = 2, RANDOM_PLACES = 2, LEAST_SEAM_BITS = 2 };

static int inner_place(int first, int end, AssayRandom *random) {
    const int margin = end - first > 2;
    return end > first ? (int)assay_random_int(random, first + margin, end - 1 - margin) : 0;
}

AssayPoint inner_point(const AssayTensor *tensor, AssayRandom *random) {
    const AssayShape shape = tensor->shape;
    const int x = inner_place(tensor->rim.left, shape.width - tensor->rim.right, random);
    const int y = inner_place(tensor->rim.top, shape.height - tensor->rim.bottom, random);
    const int plane = (int)assay_random_int(random, 0, assay_planes(shape) - 1);
    return (AssayPoint){x, y, plane % shape.channels, plane / shape.channels};
}

static int longest_axis(AssayShape shape) {
    int longest = 0;
    for (int axis = 1; axis < 4; axis++)
        if (line_length(shape, axis) > line_length(shape, longest))
            longest = axis;
    return longest;
}

int mark_line_length(AssayShape shape) {
    return line_length(shape, longest_axis(shape));
}

int mark_line_count(AssayShape shape) {
    return line_count(shape, longest_axis(shape));
}

// Marks go to the seams of the widest blocks first, since only a long line has such seams.
static int place_in_line(int length, int mark, bool mirrored, AssayRandom *random) {
    int bits = 0;
    while (length > 2LL << bits)
        bits++;
    const int seams = 2 * assay_max(bits + 1 - LEAST_SEAM_BITS, 0);
    const int turn = mark % (ENDS + seams + RANDOM_PLACES);
    if (turn < ENDS)
        return turn == mirrored ? length - 1 : 0;
    if (turn < ENDS + seams)
        return (1 << (bits - (turn - ENDS) / 2)) - (turn + mirrored) % 2;
    return (int)assay_random_int(random, 0, length - 1);
}

AssayPoint mark_point(AssayShape shape, int mark, bool mirrored, AssayRandom *random) {
    const int axis = longest_axis(shape);
    const int lines = line_count(shape, axis);
    const int line = mirrored ? mark % lines : lines - 1 - mark % lines;
    return along_line(line_start(shape, axis, line), axis,
                      place_in_line(line_length(shape, axis), mark, mirrored, random));
}
