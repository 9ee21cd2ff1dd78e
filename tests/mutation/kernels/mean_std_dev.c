// Two passes, since the one-pass formula cancels on a nearly flat image.
#include <math.h>
#include <stddef.h>

void mean_std_dev(const float *src, ptrdiff_t stride, int width, int rows, float *mean,
                  float *deviation) {
    const double count = (double)width * rows;
    double sum = 0;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < width; x++)
            sum += src[y * stride + x];
    const double average = sum / count;
    double squares = 0;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < width; x++) {
            const double difference = src[y * stride + x] - average;
            squares += difference * difference;
        }
    *mean = (float)average;
    *deviation = (float)sqrt(squares / count);
}
