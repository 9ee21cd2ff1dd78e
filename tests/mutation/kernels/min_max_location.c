// One pass finds both extremes, and then a pass for each lists its places.
#include <math.h>
#include <stddef.h>
#include <stdint.h>

static uint32_t list_places(const float *src, ptrdiff_t stride, int width, int height, float wanted,
                            int32_t *places, int capacity) {
    int count = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            if (src[y * stride + x] != wanted)
                continue;
            if (count < capacity) {
                places[2 * count] = x;
                places[2 * count + 1] = y;
            }
            count++;
        }
    return (uint32_t)count;
}

void min_max_location(const float *src, ptrdiff_t stride, int width, int height, int capacity,
                      float *min, int32_t *min_places, uint32_t *min_count, float *max,
                      int32_t *max_places, uint32_t *max_count) {
    float least = INFINITY;
    float greatest = -INFINITY;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            least = fminf(least, src[y * stride + x]);
            greatest = fmaxf(greatest, src[y * stride + x]);
        }
    *min = least;
    *max = greatest;
    *min_count = list_places(src, stride, width, height, least, min_places, capacity);
    *max_count = list_places(src, stride, width, height, greatest, max_places, capacity);
}
