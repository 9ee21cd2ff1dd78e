// assay-worker: runs kernels for the other programs.
#include "benchmark/worker/handlers.h"
#include "benchmark/worker/network_handlers.h"
#include "config.h"
#include "core/base.h"
#include "validation/worker/handlers.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Under a debugger, the terminal keeps the standard descriptors.
enum { DEBUG_INPUT = 3, DEBUG_OUTPUT = 4, FIRST_PRIVATE = 10 };

int main(int argc, char **argv) {
    if (argc == 2 && text_equal(argv[1], "--version")) {
        puts("Assay " ASSAY_VERSION);
        return EXIT_SUCCESS;
    }
    const bool debugged = argc == 2 && text_equal(argv[1], "--debugged");
    if (!debugged && (argc > 1 || isatty(STDIN_FILENO)))
        die("this program takes requests from assay-benchmark, assay-validation or assay; name it "
            "in their --worker");
    // The protocol moves to descriptors of its own, out of reach of a kernel's printf.
    const int input = fcntl(debugged ? DEBUG_INPUT : STDIN_FILENO, F_DUPFD_CLOEXEC, FIRST_PRIVATE);
    const int output =
        fcntl(debugged ? DEBUG_OUTPUT : STDOUT_FILENO, F_DUPFD_CLOEXEC, FIRST_PRIVATE);
    if (input < 0 || output < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ||
        !freopen("/dev/null", "r", stdin))
        die("cannot set up its input and output");
    setvbuf(stdout, NULL, _IOLBF, 0);
    serve(
        input, output,
        (const Handler *const[]){VALIDATION_HANDLERS, BENCHMARK_HANDLERS, NETWORK_HANDLERS, NULL});
    return EXIT_SUCCESS;
}
