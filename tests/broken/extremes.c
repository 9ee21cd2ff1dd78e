#include "bugs.h"

#include <stdint.h>

typedef struct {
    int32_t x, y;
} Place;

// From the last pixel back, which is not the reference's order.
static uint32_t list_places(const uint8_t *src, int width, int height, int value, Place *places,
                            int capacity) {
    int count = 0;
    for (int i = width * height - 1; i >= 0; i--) {
        if (src[i] != value || (BUG == FIRST_PLACE_ONLY && count == 1) ||
            (BUG == COUNT_STOPS && count > capacity))
            continue;
        const Place place = {i % width, i / width};
        if (count < capacity)
            places[count] = BUG == PLACES_SWAPPED ? (Place){place.y, place.x} : place;
        if (BUG == PLACE_TWICE && count == 1 && count < capacity)
            places[1] = places[0];
        count++;
    }
    return (uint32_t)count;
}

void extremes(const uint8_t *src, int width, int height, int capacity, uint8_t *min,
              Place *min_places, uint32_t *min_count, uint8_t *max, Place *max_places,
              uint32_t *max_count) {
    *min = *max = src[0];
    for (int i = 1; i < width * height; i++) {
        *min = src[i] < *min ? src[i] : *min;
        *max = src[i] > *max ? src[i] : *max;
    }
    *min_count = list_places(src, width, height, *min, min_places, capacity);
    *max_count = list_places(src, width, height, *max, max_places, capacity);
}
