#include "reference/neighbourhood.h"

double neighbourhood_sum(const AssayTensor *image, Border border, AssayPoint at, int size,
                         const int *along_x, const int *along_y) {
    double sum = 0;
    for (int j = 0; j < size; j++) {
        for (int i = 0; i < size; i++) {
            const AssayPoint from = {at.x + i - size / 2, at.y + j - size / 2, at.z, at.n};
            sum += along_x[i] * along_y[j] * border_get(image, border, from);
        }
    }
    return sum;
}

double neighbourhood_rank(const ImageFilter *op, AssayPoint at, int rank) {
    double sorted[9];
    for (int count = 0; count < 9; count++) {
        const AssayPoint from = {at.x + count % 3 - 1, at.y + count / 3 - 1, at.z, at.n};
        const double pixel = border_get(&op->src, op->border, from);
        int place = count;
        for (; place > 0 && sorted[place - 1] > pixel; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = pixel;
    }
    return sorted[rank];
}

double neighbourhood_gradient(const GradientFilter *op, int tensor, AssayPoint at,
                              const int *smoothing) {
    static const int STEP[] = {-1, 0, 1};
    if (tensor == GRADIENT_DX)
        return neighbourhood_sum(&op->src, op->border, at, 3, STEP, smoothing);
    return neighbourhood_sum(&op->src, op->border, at, 3, smoothing, STEP);
}
