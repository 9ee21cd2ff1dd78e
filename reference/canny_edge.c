// The result must be exact, because one pixel can decide a whole chain of edges. That is possible
// since there are no ties: no integer gradient lies halfway between two directions, and no root of
// an integer lies halfway between two integers.
#include "reference/canny_edge.h"

#include "core/base.h"
#include "reference/sobel.h"

#include <math.h>
#include <stdlib.h>

typedef enum { BACKGROUND, RIDGE, EDGE } Mark;

static AssayTensor allocate_magnitudes(const CannyEdge *op, const Sobel *gradients) {
    AssayTensor magnitudes = assay_tensor(ASSAY_F64, op->shape);
    double *values = magnitudes.data = allocate(assay_elements(op->shape), sizeof *values);
    for (AssayPoint at = {0}; at.y < op->shape.height; at.y++) {
        for (at.x = 0; at.x < op->shape.width; at.x++) {
            const double dx = assay_get(&gradients->dx, at);
            const double dy = assay_get(&gradients->dy, at);
            *values++ =
                op->norm == MAGNITUDE_L1 ? fabs(dx) + fabs(dy) : round(sqrt(dx * dx + dy * dy));
        }
    }
    return magnitudes;
}

static Mark mark_pixel(const CannyEdge *op, const Sobel *gradients, const AssayTensor *magnitudes,
                       AssayPoint at) {
    static const AssayPoint STEPS[] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}};
    const double magnitude = assay_get(magnitudes, at);
    if (magnitude <= op->low)
        return BACKGROUND;
    const double angle = atan2(assay_get(&gradients->dy, at), assay_get(&gradients->dx, at));
    const AssayPoint step = STEPS[lround(angle / M_PI_4 + 4) % 4];
    for (int side = -1; side <= 1; side += 2) {
        const AssayPoint neighbour = {at.x + side * step.x, at.y + side * step.y};
        if (magnitude <= border_get(magnitudes, op->border, neighbour))
            return BACKGROUND;
    }
    return magnitude > op->high ? EDGE : RIDGE;
}

static Mark *allocate_marks(const CannyEdge *op) {
    const Sobel gradients = sobel_allocate(&op->src, op->size, op->border);
    const AssayTensor magnitudes = allocate_magnitudes(op, &gradients);
    Mark *marks = allocate(assay_elements(op->shape), sizeof *marks);
    const int rim = canny_rim(op);
    for (AssayPoint at = {.y = rim}; at.y < op->shape.height - rim; at.y++)
        for (at.x = rim; at.x < op->shape.width - rim; at.x++)
            marks[at.y * op->shape.width + at.x] = mark_pixel(op, &gradients, &magnitudes, at);
    free(magnitudes.data);
    sobel_free(&gradients);
    return marks;
}

static void follow_edges(AssayShape shape, Mark *marks) {
    int *pending = allocate(assay_elements(shape), sizeof *pending);
    int count = 0;
    for (int i = 0; i < shape.width * shape.height; i++)
        if (marks[i] == EDGE)
            pending[count++] = i;
    while (count > 0) {
        const int edge = pending[--count];
        const AssayPoint at = {edge % shape.width, edge / shape.width};
        for (int y = assay_max(at.y - 1, 0); y < assay_min(at.y + 2, shape.height); y++) {
            for (int x = assay_max(at.x - 1, 0); x < assay_min(at.x + 2, shape.width); x++) {
                const int neighbour = y * shape.width + x;
                if (marks[neighbour] == RIDGE) {
                    marks[neighbour] = EDGE;
                    pending[count++] = neighbour;
                }
            }
        }
    }
    free(pending);
}

void canny_edge_reference(const void *args) {
    const CannyEdge *op = args;
    Mark *marks = allocate_marks(op);
    follow_edges(op->shape, marks);
    for (AssayPoint at = {0}; at.y < op->shape.height; at.y++)
        for (at.x = 0; at.x < op->shape.width; at.x++)
            assay_set(&op->dst, at, marks[at.y * op->shape.width + at.x] == EDGE ? UINT8_MAX : 0);
    free(marks);
}
