#include "core/tensor.h"

#include "tests/unit/suites.h"

#include <math.h>

START_TEST(every_half_survives_a_round_trip) {
    int changed = 0;
    for (unsigned bits = 0; bits <= UINT16_MAX; bits++) {
        const float value = assay_half_to_float((uint16_t)bits);
        changed += isnan(value) ? (bits & 0x7FFF) <= 0x7C00 : assay_half_from_double(value) != bits;
    }
    ck_assert_int_eq(changed, 0);
    ck_assert_float_eq(assay_half_to_float(0x3C00), 1);
    ck_assert_float_eq(assay_half_to_float(0xFBFF), -65504);
    ck_assert_float_eq(assay_half_to_float(1), 0x1p-24F);
}
END_TEST

START_TEST(halves_round_to_nearest_with_ties_to_even) {
    int wrong = 0;
    for (uint16_t bits = 0; bits < 0x7BFF; bits++) {
        const double tie = ((double)assay_half_to_float(bits) + assay_half_to_float(bits + 1)) / 2;
        wrong += assay_half_from_double(tie) != bits + bits % 2;
        wrong += assay_half_from_double(nextafter(tie, 0)) != bits;
        wrong += assay_half_from_double(nextafter(tie, INFINITY)) != bits + 1;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_double_eq(assay_round_to(ASSAY_F16, 65519.9), 65504);
    ck_assert_double_infinite(assay_round_to(ASSAY_F16, 65520));
}
END_TEST

START_TEST(integers_round_to_even_and_saturate) {
    ck_assert_double_eq(assay_round_to(ASSAY_U8, 2.5), 2);
    ck_assert_double_eq(assay_round_to(ASSAY_U8, 3.5), 4);
    ck_assert_double_eq(assay_round_to(ASSAY_U8, -7), 0);
    ck_assert_double_eq(assay_round_to(ASSAY_S16, 1e9), 32767);
    ck_assert_double_eq(assay_round_to(ASSAY_QASYMM8_SIGNED, -1e9), -128);
    ck_assert_double_eq(assay_round_to(ASSAY_U32, 1e30), 4294967295.0);
}
END_TEST

START_TEST(a_copy_converts_and_leaves_the_gaps_alone) {
    AssayTensor src = assay_tensor(ASSAY_S16, (AssayShape){2, 2, 1, 1});
    src.data = (int16_t[]){1, -2, 300, 4};
    uint8_t padded[] = {9, 9, 9, 9, 9, 9};
    AssayTensor dst = assay_tensor(ASSAY_U8, src.shape);
    dst.data = padded;
    dst.stride = 3;
    tensor_copy(&dst, &src);
    const uint8_t expected[] = {1, 0, 9, 255, 4, 9};
    ck_assert_mem_eq(padded, expected, sizeof padded);
    ck_assert(!assay_is_dense(&dst));
    ck_assert_uint_eq(tensor_span(&dst), 5);
}
END_TEST

SUITE("tensor", every_half_survives_a_round_trip, halves_round_to_nearest_with_ties_to_even,
      integers_round_to_even_and_saturate, a_copy_converts_and_leaves_the_gaps_alone)
