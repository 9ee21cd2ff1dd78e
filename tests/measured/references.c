// Ten bundled operators as a user would write them, for F32 tensors in NCHW. REAL is float or
// double. With a FAULT, each is a kernel that must fail.
#include <math.h>
#include <stdint.h>
#include <string.h>

#ifndef REAL
#define REAL double
#endif
#ifndef FAULT
#define FAULT NO_FAULT
#endif

typedef REAL Real;
enum { NO_FAULT, F16_INPUTS, TF32_INPUTS, DROPPED_TERM, POOR_EXP };
static const int fault = FAULT;

// Both formats have 10 bits of fraction. F16 rounds to them, here with F32's range, and TF32 cuts.
static Real load(float stored) {
    if (fault != F16_INPUTS && fault != TF32_INPUTS)
        return stored;
    uint32_t bits;
    memcpy(&bits, &stored, sizeof bits);
    bits = (bits + (fault == F16_INPUTS ? 0x1000 : 0)) & ~0x1FFFU;
    memcpy(&stored, &bits, sizeof bits);
    return stored;
}

// The last term of a sum that has several.
static int is_dropped(int term, int terms) {
    return fault == DROPPED_TERM && term > 0 && term == terms - 1;
}

// The poor one errs by up to a thousandth, as a polynomial of low degree does.
static Real exponential(Real x) {
    return fault == POOR_EXP && isfinite(x) ? (Real)(exp(x) * (1 + 1e-3 * sin(9.0 * x)))
                                            : (Real)exp(x);
}

void gemm(int m, int n, int k, float alpha, float beta, const float *a, const float *b,
          const float *c, float *dst) {
    for (int row = 0; row < m; row++)
        for (int column = 0; column < n; column++) {
            Real sum = 0;
            for (int i = 0; i < k && !is_dropped(i, k); i++)
                sum += load(a[row * k + i]) * load(b[i * n + column]);
            dst[row * n + column] =
                (float)(alpha * sum + (beta == 0 ? 0 : (Real)beta * c[row * n + column]));
        }
}

void fully_connected(int inputs, int outputs, int batches, const float *src, const float *weights,
                     const float *bias, float *dst) {
    for (int batch = 0; batch < batches; batch++)
        for (int output = 0; output < outputs; output++) {
            Real sum = bias[output];
            for (int i = 0; i < inputs && !is_dropped(i, inputs); i++)
                sum += load(src[batch * inputs + i]) * load(weights[output * inputs + i]);
            dst[batch * outputs + output] = (float)sum;
        }
}

// With no padding and a stride of 1.
void convolution(int width, int height, int channels, int side, int filters, const float *src,
                 const float *weights, const float *bias, float *dst) {
    const int taps = channels * side * side;
    for (int filter = 0; filter < filters; filter++)
        for (int y = 0; y + side <= height; y++)
            for (int x = 0; x + side <= width; x++) {
                Real sum = bias[filter];
                for (int z = 0, tap = 0; z < channels; z++)
                    for (int j = 0; j < side; j++)
                        for (int i = 0; i < side && !is_dropped(tap, taps); i++, tap++)
                            sum += load(src[(z * height + y + j) * width + x + i]) *
                                   load(weights[filter * taps + tap]);
                *dst++ = (float)sum;
            }
}

// The mean of each window, or the root of its mean square.
void pooling(int width, int height, int planes, int side, int is_l2, const float *src, float *dst) {
    for (int z = 0; z < planes; z++)
        for (int y = 0; y + side <= height; y++)
            for (int x = 0; x + side <= width; x++) {
                Real sum = 0;
                for (int i = 0; i < side * side && !is_dropped(i, side * side); i++) {
                    const Real value =
                        load(src[(z * height + y + i / side) * width + x + i % side]);
                    sum += is_l2 ? value * value : value;
                }
                const Real mean = sum / (Real)(side * side);
                *dst++ = (float)(is_l2 ? sqrt(mean) : mean);
            }
}

void batch_normalization(int area, int channels, float epsilon, const float *src, const float *mean,
                         const float *var, const float *gamma, const float *beta, float *dst) {
    for (int z = 0; z < channels; z++) {
        const Real deviation = (Real)sqrt((Real)var[z] + epsilon);
        for (int i = z * area; i < (z + 1) * area; i++)
            dst[i] = (float)((load(src[i]) - mean[z]) / deviation * gamma[z] +
                             (is_dropped(1, 2) ? 0 : beta[z]));
    }
}

void l2_normalize(int length, int lines, float epsilon, const float *src, float *dst) {
    for (int line = 0; line < lines; line++, src += length, dst += length) {
        Real squares = 0;
        for (int i = 0; i < length && !is_dropped(i, length); i++)
            squares += load(src[i]) * load(src[i]);
        const Real norm = (Real)sqrt(squares < epsilon ? epsilon : squares);
        for (int i = 0; i < length; i++)
            dst[i] = (float)(load(src[i]) / norm);
    }
}

// In one pass, as the kernels for GPUs do. A reference in two passes rejects those on flat data.
void mean_std_dev(int count, const float *src, float *mean, float *stddev) {
    Real sum = 0;
    Real squares = 0;
    for (int i = 0; i < count && !is_dropped(i, count); i++) {
        sum += load(src[i]);
        squares += load(src[i]) * load(src[i]);
    }
    const Real centre = sum / (Real)count;
    const Real variance = squares / (Real)count - centre * centre;
    *mean = (float)centre;
    *stddev = (float)sqrt(variance < 0 ? 0 : variance);
}

void softmax(int length, int lines, float beta, const float *src, float *dst) {
    for (int line = 0; line < lines; line++, src += length, dst += length) {
        Real largest = -INFINITY;
        for (int i = 0; i < length; i++)
            largest = load(src[i]) > largest ? load(src[i]) : largest;
        Real sum = 0;
        for (int i = 0; i < length && !is_dropped(i, length); i++)
            sum += exponential(beta * (load(src[i]) - largest));
        for (int i = 0; i < length; i++)
            dst[i] = (float)(exponential(beta * (load(src[i]) - largest)) / sum);
    }
}

// `function` is 0 for the logistic, 1 for tanh, and 2 for the soft ReLU.
void activation(int count, int function, const float *src, float *dst) {
    for (int i = 0; i < count; i++) {
        const Real x = load(src[i]);
        if (function == 0)
            dst[i] = (float)(1 / (1 + exponential(-x)));
        else if (function == 1)
            dst[i] = (float)(fault == POOR_EXP ? 1 - 2 / (exponential(2 * x) + 1) : tanh(x));
        else
            dst[i] = (float)(x > 40 ? x : log(1 + exponential(x)));
    }
}

// Across channels.
void normalization(int area, int channels, int size, float alpha, float beta, float kappa,
                   const float *src, float *dst) {
    for (int z = 0; z < channels; z++)
        for (int i = 0; i < area; i++) {
            Real squares = 0;
            for (int j = 0, other = z - size / 2; j < size && !is_dropped(j, size); j++, other++)
                if (other >= 0 && other < channels)
                    squares += load(src[other * area + i]) * load(src[other * area + i]);
            const Real base = kappa + alpha * squares / (Real)size;
            const Real power =
                fault == POOR_EXP ? exponential((Real)(beta * log(base))) : (Real)pow(base, beta);
            dst[z * area + i] = (float)(load(src[z * area + i]) / power);
        }
}
