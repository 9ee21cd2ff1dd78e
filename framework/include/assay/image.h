// What image operators share: scalars, pyramids and synthetic scenes.
#ifndef ASSAY_IMAGE_H
#define ASSAY_IMAGE_H

#include <assay/random.h>
#include <assay/tensor.h>

static inline AssayTensor assay_scalar(AssayType type) {
    const AssayShape one = {1, 1, 1, 1};
    return assay_tensor(type, one);
}

enum { ASSAY_MAX_LEVELS = 12 };

// Level 0 is the largest. Those past the case's number of levels are absent.
typedef struct {
    AssayTensor levels[ASSAY_MAX_LEVELS];
} AssayPyramid;

static inline AssayShape assay_halved(AssayShape shape) {
    shape.width = assay_ceil_div(shape.width, 2);
    shape.height = assay_ceil_div(shape.height, 2);
    return shape;
}

static inline void assay_define_pyramid(AssayPyramid *pyramid, AssayType type, AssayShape shape,
                                        int count) {
    for (int i = 0; i < count; i++, shape = assay_halved(shape))
        pyramid->levels[i] = assay_tensor(type, shape);
}

// Rows of an operator's `tensors` for the pyramid at `offset`, named `name` and a level's number.
// clang-format off
#define ASSAY_PYRAMID_LEVEL(name, role, offset, i) {name #i, role, (offset) + (i) * sizeof(AssayTensor)}
#define ASSAY_PYRAMID(name, role, offset)                                                    \
    ASSAY_PYRAMID_LEVEL(name, role, offset, 0), ASSAY_PYRAMID_LEVEL(name, role, offset, 1),  \
    ASSAY_PYRAMID_LEVEL(name, role, offset, 2), ASSAY_PYRAMID_LEVEL(name, role, offset, 3),  \
    ASSAY_PYRAMID_LEVEL(name, role, offset, 4), ASSAY_PYRAMID_LEVEL(name, role, offset, 5),  \
    ASSAY_PYRAMID_LEVEL(name, role, offset, 6), ASSAY_PYRAMID_LEVEL(name, role, offset, 7),  \
    ASSAY_PYRAMID_LEVEL(name, role, offset, 8), ASSAY_PYRAMID_LEVEL(name, role, offset, 9),  \
    ASSAY_PYRAMID_LEVEL(name, role, offset, 10), ASSAY_PYRAMID_LEVEL(name, role, offset, 11)
// clang-format on

// Draws shapes with edges and corners on shaded, textured ground, in values from 0 to 255.
// Generators in the same state give the same scene, here moved right and down by these many pixels.
void assay_draw_moved_scene(const AssayTensor *image, AssayRandom *random, double right,
                            double down);

// A fixture's `draw` that gives a scene to each U8 input.
void assay_draw_scene(const void *args, const AssayTensor *input, AssayRandom *random);

#endif
