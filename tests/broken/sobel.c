#include "bugs.h"

#include <stdint.h>

static const int SMOOTHING[] = {1, 6, 15, 20, 15, 6, 1};
static const int DERIVATIVE[] = {-1, -4, -5, 0, 5, 4, 1};

static int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

void sobel(int width, int height, const uint8_t *src, int32_t *dx, int32_t *dy) {
    for (int y = 0; y < height; y++) {
        // The top rows are taken to be out of reach of the bottom.
        const int bottom = BUG == LOW_IMAGE && y < 3 ? y + 3 : height - 1;
        for (int x = 0; x < width; x++) {
            int across = 0;
            int down = 0;
            for (int j = 0; j < 7; j++) {
                for (int i = 0; i < 7; i++) {
                    const int pixel =
                        src[clamp(y + j - 3, 0, bottom) * width + clamp(x + i - 3, 0, width - 1)];
                    across += DERIVATIVE[i] * SMOOTHING[j] * pixel;
                    down += SMOOTHING[i] * DERIVATIVE[j] * pixel;
                }
            }
            dx[y * width + x] = BUG == NARROW_SUM ? (int16_t)across : across;
            dy[y * width + x] = down;
        }
    }
}
