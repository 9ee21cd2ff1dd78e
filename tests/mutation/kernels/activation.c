// Every function, straight from the C library.
#include <math.h>
#include <stddef.h>

enum {
    RELU,
    BOUNDED_RELU,
    LU_BOUNDED_RELU,
    LEAKY_RELU,
    SOFT_RELU,
    LOGISTIC,
    TANH,
    ABS,
    SQUARE,
    SQRT,
    LINEAR,
    ELU,
    HARD_SWISH,
    GELU
};

static float activate(float x, int function, float a, float b) {
    switch (function) {
    case RELU:
        return fmaxf(x, 0);
    case BOUNDED_RELU:
        return fminf(fmaxf(x, 0), a);
    case LU_BOUNDED_RELU:
        return fminf(fmaxf(x, b), a);
    case LEAKY_RELU:
        return x < 0 ? a * x : x;
    case SOFT_RELU:
        return x > 0 ? x + log1pf(expf(-x)) : log1pf(expf(x));
    case LOGISTIC:
        return 1 / (1 + expf(-x));
    case TANH:
        return a * tanhf(b * x);
    case ABS:
        return fabsf(x);
    case SQUARE:
        return x * x;
    case SQRT:
        return sqrtf(x);
    case LINEAR:
        return a * x + b;
    case ELU:
        return x < 0 ? a * (expf(x) - 1) : x;
    case HARD_SWISH:
        return x * fminf(fmaxf(x / 6 + 0.5F, 0), 1);
    default:
        return 0.5F * x * (1 + erff(x * 0.70710678F));
    }
}

void activation(const float *src, ptrdiff_t src_stride, float *dst, ptrdiff_t dst_stride, int width,
                int rows, int function, float a, float b) {
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < width; x++)
            dst[y * dst_stride + x] = activate(src[y * src_stride + x], function, a, b);
}
