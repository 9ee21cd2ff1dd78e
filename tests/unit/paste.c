#include "worker/device/glsl/paste.h"

#include "core/base.h"
#include "tests/unit/suites.h"

#include <stdlib.h>
#include <sys/resource.h>

static long peak_kilobytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

// A macro that pastes its argument `uses` times, called with one of `length` letters.
static char *expand_repeats(int uses, int length) {
    char *body = NULL;
    for (int i = 0; i < uses; i++)
        text_append(&body, "##", "x");
    char *argument = memset(allocate((size_t)length + 1, 1), 'a', (size_t)length);
    char *source = text_format("#define A(x) %s\nA(%s)\nnext\n", body, argument);
    char *expanded = expand_pasting_macros(source);
    free(source);
    free(argument);
    free(body);
    return expanded;
}

START_TEST(a_short_line_is_pasted) {
    char *expanded = expand_repeats(3, 2);
    ck_assert_str_eq(expanded, "#define PASTING_0\n aaaaaa\nnext\n");
    free(expanded);
}
END_TEST

// In full, the line would take 200 MB.
START_TEST(a_long_line_is_given_up_before_it_takes_much_memory) {
    const long before = peak_kilobytes();
    char *expanded = expand_repeats(2000, 100000);
    ck_assert_str_eq(
        expanded, "#define PASTING_0\n#error this line expands to more than 65536 bytes\nnext\n");
    ck_assert_int_lt(peak_kilobytes() - before, 100000);
    free(expanded);
}
END_TEST

SUITE("paste", a_short_line_is_pasted, a_long_line_is_given_up_before_it_takes_much_memory)
