#include "core/wire.h"

#include "tests/unit/suites.h"

#include <fcntl.h>
#include <unistd.h>

START_TEST(a_message_arrives_as_it_was_sent) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    Wire wire = {.type = 7};
    wire_put_int(&wire, -5);
    wire_put_text(&wire, NULL);
    wire_put_text(&wire, "");
    wire_put_text(&wire, "text");
    ck_assert_int_eq(wire_send(&wire, ends[1], 0), WIRE_DONE);
    wire_free(&wire);
    ck_assert_int_eq(wire_receive(&wire, ends[0], 0), WIRE_DONE);
    ck_assert_int_eq(wire.type, 7);
    ck_assert_int_eq(wire_get_int(&wire), -5);
    ck_assert_ptr_null(wire_get_text(&wire));
    ck_assert_str_eq(wire_get_text(&wire), "");
    ck_assert_str_eq(wire_get_text(&wire), "text");
    wire_free(&wire);
}
END_TEST

START_TEST(silence_noise_and_the_end_are_told_apart) {
    int ends[2];
    ck_assert_int_eq(pipe2(ends, O_NONBLOCK), 0);
    Wire wire = {0};
    ck_assert_int_eq(wire_receive(&wire, ends[0], 0.01), WIRE_LATE);
    ck_assert_int_eq(write(ends[1], "Welcome to the board\n", 21), 21);
    ck_assert_int_eq(wire_receive(&wire, ends[0], 1), WIRE_GARBLED);
    close(ends[1]);
    ck_assert_int_eq(wire_receive(&wire, ends[0], 1), WIRE_CLOSED);
}
END_TEST

START_TEST(memory_follows_what_arrives_and_not_the_header) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], "ASSY\0\0\0\0\xAA\xAA\xAA\xAA\xAA\xAA\xAA\xAAmore", 20), 20);
    close(ends[1]);
    Wire wire = {0};
    ck_assert_int_eq(wire_receive(&wire, ends[0], 0), WIRE_CLOSED);
    ck_assert_uint_lt(wire.capacity, 1 << 22);
    wire_free(&wire);
}
END_TEST

SUITE("wire", a_message_arrives_as_it_was_sent, silence_noise_and_the_end_are_told_apart,
      memory_follows_what_arrives_and_not_the_header)
