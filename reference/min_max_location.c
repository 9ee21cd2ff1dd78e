// Elements are only compared, so there is no error to bound.
#include "reference/min_max_location.h"

static double find_extreme(const AssayTensor *image, bool greatest) {
    double extreme = assay_get(image, (AssayPoint){0});
    for (int y = 0; y < image->shape.height; y++) {
        for (int x = 0; x < image->shape.width; x++) {
            const double value = assay_get(image, (AssayPoint){x, y});
            if (greatest ? value > extreme : value < extreme)
                extreme = value;
        }
    }
    return extreme;
}

double min_max_location_element(const void *args, int tensor, AssayPoint at) {
    (void)at;
    const MinMaxLocation *op = args;
    return find_extreme(&op->src, tensor == MAX_VALUE);
}

void min_max_location_list(const void *args, int tensor, AssayList *list) {
    const MinMaxLocation *op = args;
    const double extreme = find_extreme(&op->src, tensor == MAX_LOCATIONS);
    for (int y = 0; y < op->shape.height; y++)
        for (int x = 0; x < op->shape.width; x++)
            if (assay_get(&op->src, (AssayPoint){x, y}) == extreme)
                list->add(list, &(AssayEntry){{x, y}});
}
