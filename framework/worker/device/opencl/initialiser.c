#include "worker/device/opencl/initialiser.h"

#include "worker/device/opencl/build.h"
#include "worker/device/opencl/context.h"
#include "worker/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 16 };

// The kernel's one buffer has the value's size, room for its bytes, and then the numbers.
typedef struct {
    int64_t whole;
    float real;
} Slot;

typedef struct {
    int64_t size;
    char bytes[MOST_BYTES];
    Slot slots[];
} Exchange;

// C lets a wrong count of members pass with a warning, or with none.
#define INITIALISER_SOURCE                                                                  \
    "%s\n"                                                                                  \
    "#pragma clang diagnostic error \"-Wmissing-field-initializers\"\n"                     \
    "#pragma clang diagnostic error \"-Wexcess-initializers\"\n"                            \
    "#pragma clang diagnostic error \"-Wfloat-conversion\"\n"                               \
    "#define ASSAY_WHOLE(i) ((global long *)(assay_bytes + %zu))[2 * i]\n"                  \
    "#define ASSAY_REAL(i) ((global float *)(assay_bytes + %zu))[4 * i + 2]\n"              \
    "#line 1 \"the list\"\n"                                                                \
    "kernel void assay_initialise(global uchar *assay_bytes) {\n"                           \
    "    %s assay_value[] = %s%s%s;\n"                                                      \
    "    *(global long *)assay_bytes = sizeof assay_value;\n"                               \
    "    for (uint assay_i = 0; assay_i < sizeof assay_value && assay_i < %d; assay_i++)\n" \
    "        assay_bytes[8 + assay_i] = ((private uchar *)assay_value)[assay_i];\n"         \
    "}\n"

// The numbers are read at run time, so that one build serves all cases. To be freed.
static char *initialiser_list(const Given *given) {
    char *list = NULL;
    int index = 0;
    for (const char *at = given->braces; *at; at++) {
        if (*at == '#') {
            text_append(&list, "", "ASSAY_%s(%d)", given->numbers[index].is_real ? "REAL" : "WHOLE",
                        index);
            index++;
        } else {
            text_append(&list, "", "%c", *at);
        }
    }
    return list;
}

static Program build_initialiser(const Launch *launch, const Given *given, const char *type,
                                 bool is_array) {
    char *list = initialiser_list(given);
    char *source =
        text_format(INITIALISER_SOURCE, launch->source, sizeof(Exchange), sizeof(Exchange), type,
                    is_array ? "" : "{", list, is_array ? "" : "}", MOST_BYTES);
    const Launch own = {.source = source, .defines = launch->defines, .flags = launch->flags};
    const Program program = *device_build(opencl.device, &own, opencl_build);
    free(source);
    free(list);
    return program;
}

static void run_initialiser(cl_program program, Exchange *exchange, size_t size) {
    const DeviceCalls *device = opencl.device->calls;
    cl_int error;
    cl_kernel kernel = cl.CreateKernel(program, "assay_initialise", &error);
    if (!opencl_succeeded(error, "the kernel that makes a struct"))
        return;
    cl_mem buffer = device->create_buffer(size);
    if (buffer) {
        device->write(buffer, 0, exchange, size);
        cl.SetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
        opencl_succeeded(cl.EnqueueNDRangeKernel(opencl.queue, kernel, 1, NULL, &(size_t){1}, NULL,
                                                 0, NULL, NULL),
                         "the launch that makes a struct");
        device->read(buffer, 0, exchange, size);
        device->free_buffer(buffer);
    }
    cl.ReleaseKernel(kernel);
}

Initialised opencl_initialise(const Launch *launch, const Given *given, const char *type,
                              bool may_be_array) {
    const Program one = build_initialiser(launch, given, type, false);
    const Program program =
        !one.handle && may_be_array ? build_initialiser(launch, given, type, true) : one;
    if (!program.handle)
        return (Initialised){.fault = one.log};
    const size_t size = sizeof(Exchange) + (size_t)given->count * sizeof(Slot);
    Exchange *exchange = allocate(size, 1);
    for (int i = 0; i < given->count; i++) {
        const double value = given->numbers[i].value;
        exchange->slots[i] = (Slot){fabs(value) < 0x1p63 ? (int64_t)value : 0, (float)value};
    }
    run_initialiser(program.handle, exchange, size);
    Initialised made = {.size = (size_t)exchange->size};
    if (made.size > MOST_BYTES)
        made.fault = "it is larger than 65,536 bytes";
    else if (!problem_pending())
        made.bytes = duplicate(exchange->bytes, made.size);
    free(exchange);
    return made;
}
