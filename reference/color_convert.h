// ColorConvert: changes an image from any format of <assay/image.h> to any other.
//
// Colour is BT.709 at full range, with Kr = 0.2126 and Kb = 0.0722:
//
//   Y = Kr R + (1 - Kr - Kb) G + Kb B
//   U = 128 + (B - Y) / (2 - 2 Kb)
//   V = 128 + (R - Y) / (2 - 2 Kr)
//
// GREY is Y alone, with U and V at 128. Pixels that share a U and a V all take them as they are,
// and give them their mean. Alpha is ignored in `src`, and is 255 in `dst`. A value that is only
// moved is exact. Any other is within 1 of the real value, and saturates.
//
// The Compute Library has fewer pairs, rounds its coefficients to four places, and truncates.
// OpenCV uses BT.601, and a limited range for the formats that share U and V.
#ifndef ASSAY_REFERENCE_COLOR_CONVERT_H
#define ASSAY_REFERENCE_COLOR_CONVERT_H

#include <assay/image.h>
#include <assay/operator.h>

typedef struct {
    AssayShape shape;
    AssayImage src, dst; // their formats are the parameters From and To
} ColorConvert;

double color_convert_element(const void *args, int tensor, AssayPoint at);
double color_convert_bound(const void *args, const AssayElement *element);

#endif
