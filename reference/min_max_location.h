// MinMaxLocation: the least and the greatest element of one plane, and every place that holds them.
//
// `min` and `max` are scalars of src's type. `min_locations` and `max_locations` are lists (see
// assay/list.h) with room for Capacity entries each, and `min_count` and `max_count` count them. An
// entry is two S32: x and y. The two zeros of F32 are equal, and NaN has no defined result.
#ifndef ASSAY_REFERENCE_MIN_MAX_LOCATION_H
#define ASSAY_REFERENCE_MIN_MAX_LOCATION_H

#include <assay/operator.h>

typedef struct {
    AssayTensor value, locations, count;
} Extreme;

typedef struct {
    AssayShape shape;
    AssayType type;
    int capacity;
    AssayTensor src;
    Extreme min, max;
} MinMaxLocation;

// Places in the fixture's list of tensors.
enum { MIN_MAX_SRC, MIN_VALUE, MIN_LOCATIONS, MIN_COUNT, MAX_VALUE, MAX_LOCATIONS, MAX_COUNT };

double min_max_location_element(const void *args, int tensor, AssayPoint at);
void min_max_location_list(const void *args, int tensor, AssayList *list);

#endif
