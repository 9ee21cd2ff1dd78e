// All arithmetic is on integers, so no corner is in doubt.
#include "reference/fast_corners.h"

// `sign` is 1 for an arc of brighter pixels, and -1 for darker ones.
static bool has_arc(const int *differences, int sign, int threshold) {
    for (int i = 0, length = 0; i < FAST_RING + FAST_ARC - 1; i++) {
        length = sign * differences[i % FAST_RING] > threshold ? length + 1 : 0;
        if (length == FAST_ARC)
            return true;
    }
    return false;
}

// Returns Threshold - 1 for a pixel that is not a corner.
static int strength_at(const FastCorners *op, int x, int y) {
    const uint8_t *centre = assay_address(&op->src, (AssayPoint){x, y});
    int differences[FAST_RING];
    for (int i = 0; i < FAST_RING; i++)
        differences[i] = centre[FAST_RING_X[i] + FAST_RING_Y[i] * op->src.stride] - *centre;
    int threshold = op->threshold;
    while (has_arc(differences, 1, threshold) || has_arc(differences, -1, threshold))
        threshold++;
    return threshold - 1;
}

static bool is_peak(const FastCorners *op, int x, int y, int strength) {
    for (int down = -1; down <= 1; down++)
        for (int right = -1; right <= 1; right++)
            if ((right != 0 || down != 0) &&
                !corner_outlasts(strength, strength_at(op, x + right, y + down), right, down))
                return false;
    return true;
}

void fast_corners_list(const void *args, int tensor, AssayList *list) {
    (void)tensor;
    const FastCorners *op = args;
    const int rim = fast_corners_rim(op);
    for (int y = rim; y < op->shape.height - rim; y++) {
        for (int x = rim; x < op->shape.width - rim; x++) {
            const int strength = strength_at(op, x, y);
            if (strength >= op->threshold && (!op->suppress || is_peak(op, x, y, strength)))
                list->add(list, &(AssayEntry){{x, y, strength}});
        }
    }
}
