// Known answers for ColorConvert, from the matrices of BT.709 as they are usually printed.
#include "reference/color_convert.h"
#include "tests/unit/suites.h"

// Two rows of two pixels, whose planes follow one another in `bytes`.
static ColorConvert conversion(AssayFormat from, AssayFormat to, uint8_t *bytes) {
    ColorConvert op = {{2, 2, 1, 1}, {from}, {to}};
    ck_assert_ptr_null(assay_define_image(&op.src, op.shape));
    ck_assert_ptr_null(assay_define_image(&op.dst, op.shape));
    for (int i = 0; i < ASSAY_MAX_PLANES; bytes += assay_bytes(&op.src.planes[i++]))
        op.src.planes[i].data = bytes;
    return op;
}

// `expected` lists the planes in the same way. Nothing is saturated yet.
static void expect(AssayFormat from, AssayFormat to, uint8_t *bytes, const double *expected) {
    const ColorConvert op = conversion(from, to, bytes);
    for (int i = 0; i < ASSAY_MAX_PLANES; i++)
        for (AssayPoint at = {0}; at.y < op.dst.planes[i].shape.height; at.y++)
            for (at.x = 0; at.x < op.dst.planes[i].shape.width; at.x++, expected++)
                ck_assert_double_eq_tol(color_convert_element(&op, ASSAY_MAX_PLANES + i, at),
                                        *expected, 0.02);
}

START_TEST(primaries_have_their_luma_and_chroma) {
    uint8_t rgb[] = {200, 0, 0, 0, 200, 0, 0, 0, 200, 50, 50, 50};
    expect(ASSAY_RGB, ASSAY_YUV444, rgb,
           (double[]){42.52, 143.04, 14.44, 50, 105.08, 50.92, 228, 128, 228, 37.16, 118.84, 128});
    expect(ASSAY_RGB, ASSAY_UYVY, rgb,
           (double[]){78, 42.52, 132.58, 143.04, 178, 14.44, 123.42, 50});
}
END_TEST

// R = Y + 1.5748 V, G = Y - 0.1873 U - 0.4681 V and B = Y + 1.8556 U, here with U = 10 and V = -20.
START_TEST(shared_chroma_colours_each_of_its_pixels) {
    const double rgb[] = {68.5, 107.49, 118.56, 78.5, 117.49, 128.56,
                          88.5, 127.49, 138.56, 98.5, 137.49, 148.56};
    expect(ASSAY_NV12, ASSAY_RGB, (uint8_t[]){100, 110, 120, 130, 138, 108}, rgb);
    expect(ASSAY_NV21, ASSAY_RGB, (uint8_t[]){100, 110, 120, 130, 108, 138}, rgb);
    expect(ASSAY_IYUV, ASSAY_RGB, (uint8_t[]){100, 110, 120, 130, 138, 108}, rgb);
}
END_TEST

START_TEST(chroma_is_averaged_going_down_and_repeated_going_up) {
    uint8_t yuyv[] = {1, 10, 2, 50, 3, 21, 4, 70};
    expect(ASSAY_YUYV, ASSAY_NV21, yuyv, (double[]){1, 2, 3, 4, 60, 15.5});
    expect(ASSAY_YUYV, ASSAY_YUV444, yuyv, (double[]){1, 2, 3, 4, 10, 10, 21, 21, 50, 50, 70, 70});
}
END_TEST

START_TEST(grey_has_no_colour_and_alpha_is_opaque) {
    uint8_t grey[] = {1, 2, 3, 4};
    expect(ASSAY_GREY, ASSAY_IYUV, grey, (double[]){1, 2, 3, 4, 128, 128});
    expect(ASSAY_GREY, ASSAY_RGBA, grey,
           (double[]){1, 1, 1, 255, 2, 2, 2, 255, 3, 3, 3, 255, 4, 4, 4, 255});
}
END_TEST

START_TEST(a_value_that_is_only_moved_is_exact) {
    const ColorConvert op = conversion(ASSAY_YUYV, ASSAY_NV12, (uint8_t[8]){0});
    ck_assert_double_eq(color_convert_bound(&op, &(AssayElement){ASSAY_MAX_PLANES}), 0);
    ck_assert_double_eq(color_convert_bound(&op, &(AssayElement){ASSAY_MAX_PLANES + 1}), 0.5);
}
END_TEST

SUITE("colours", primaries_have_their_luma_and_chroma, shared_chroma_colours_each_of_its_pixels,
      chroma_is_averaged_going_down_and_repeated_going_up, grey_has_no_colour_and_alpha_is_opaque,
      a_value_that_is_only_moved_is_exact)
