// Each dot product is unrolled four times, and ends with a scalar tail.
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

static double dot(const float *a, const float *b, int length) {
    double even = 0;
    double odd = 0;
    const int unrolled = length - length % 4;
    for (int i = 0; i < unrolled; i += 4) {
        even += (double)a[i] * b[i] + (double)a[i + 2] * b[i + 2];
        odd += (double)a[i + 1] * b[i + 1] + (double)a[i + 3] * b[i + 3];
    }
    for (int i = unrolled; i < length; i++)
        even += (double)a[i] * b[i];
    return even + odd;
}

void fully_connected(const float *src, int inputs, int batches, const float *weights,
                     ptrdiff_t weights_stride, int outputs, bool has_bias, const float *bias,
                     bool has_relu, float *dst) {
    for (int batch = 0; batch < batches; batch++)
        for (int output = 0; output < outputs; output++) {
            double sum = dot(&src[batch * inputs], &weights[output * weights_stride], inputs);
            if (has_bias)
                sum += bias[output];
            dst[batch * outputs + output] = has_relu ? fmaxf((float)sum, 0) : (float)sum;
        }
}
