// Reductions along a line, in the ways that libraries honestly differ, and with faults that only
// long lines or rare data show.
#include "bugs.h"

#include <math.h>
#include <stdint.h>

static float power(float argument) {
    return expf(argument) * (BUG == ROUGH_EXP ? 1 + 1e-3F * cosf(5 * fmaxf(argument, -99)) : 1);
}

// It scales before it subtracts the maximum.
void softmax(int width, int rows, float beta, const float *src, float *dst) {
    for (; rows > 0; rows--, src += width, dst += width) {
        float largest = -INFINITY;
        for (int i = 0; i < width; i++)
            if (!(BUG == PARTIAL_MAXIMUM && i >= 4096) && !(BUG == SEAM_MAXIMUM && i == 256))
                largest = fmaxf(largest, beta * src[i]);
        float sum = 0;
        for (int i = 0; i < width; i++) {
            dst[i] = power(beta * src[i] - largest);
            sum += BUG == DROPPED_TERM && i == 50000 ? 0 : dst[i];
        }
        for (int i = 0; i < width; i++)
            dst[i] /= sum;
    }
}

void online_softmax(int width, int rows, float beta, const float *src, float *dst) {
    for (; rows > 0; rows--, src += width, dst += width) {
        float largest = -INFINITY;
        float sum = 0;
        for (int i = 0; i < width; i++) {
            const float next = fmaxf(largest, src[i]);
            if (BUG == NAN_ON_MASK || next > -INFINITY)
                sum = sum * expf(beta * (largest - next)) + expf(beta * (src[i] - next));
            largest = next;
        }
        for (int i = 0; i < width; i++)
            dst[i] = expf(beta * (src[i] - largest)) / sum;
    }
}

void one_pass(int count, const float *src, float *mean, float *deviation) {
    float sum = 0;
    float squares = 0;
    for (int i = 0; i < count; i++) {
        sum += BUG == DROPPED_TERM && i == 50000 ? 0 : src[i];
        squares += src[i] * src[i];
    }
    *mean = sum / (float)count;
    *deviation = sqrtf(fmaxf(squares / (float)count - *mean * *mean, 0));
}

void welford(int count, const float *src, float *mean, float *deviation) {
    float centre = 0;
    float spread = 0;
    for (int i = 0; i < count; i++) {
        const float step = src[i] - centre;
        centre += step / (float)(i + 1);
        spread += step * (src[i] - centre);
    }
    *mean = centre;
    *deviation = sqrtf(spread / (float)count);
}

void of_bytes(int count, const uint8_t *src, float *mean, float *deviation) {
    uint64_t sum = 0;
    uint64_t squares = 0;
    for (int i = 0; i < count; i++) {
        sum += src[i];
        squares += (uint64_t)src[i] * src[i];
    }
    const double centre = (double)(BUG == WRAPPED_SUM ? (uint32_t)sum : sum) / count;
    const double square = (double)(BUG == WRAPPED_SQUARES ? (uint32_t)squares : squares) / count;
    *mean = (float)centre;
    *deviation = (float)sqrt(fmax(square - centre * centre, 0));
}
