#include "worker/device/opencl/initialiser.h"

#include "worker/device/opencl/build.h"
#include "worker/device/opencl/helper_kernel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 16 };

typedef struct {
    int64_t whole;
    float real;
    int32_t was_read;
} Slot;

// The kernel's one buffer.
typedef struct {
    int64_t size;
    char bytes[MOST_BYTES];
    Slot slots[];
} Exchange;

// C lets too few numbers pass, so that is made an error. It drops those that are too many, so each
// is marked as it is read. Every name has a prefix, since the source's macros are still defined.
#define INITIALISER_SOURCE                                                                    \
    "%s\n"                                                                                    \
    "#pragma clang diagnostic error \"-Wmissing-field-initializers\"\n"                       \
    "#pragma clang diagnostic error \"-Wfloat-conversion\"\n"                                 \
    "typedef struct { long assay_whole; float assay_real; int assay_was_read; } AssaySlot;\n" \
    "global AssaySlot *assay_mark(global AssaySlot *assay_slot) {\n"                          \
    "    assay_slot->assay_was_read = 1;\n"                                                   \
    "    return assay_slot;\n"                                                                \
    "}\n"                                                                                     \
    "kernel void assay_initialise(global long *assay_size) {\n"                               \
    "    enum { ASSAY_ROOM = %d };\n"                                                         \
    "    global uchar *assay_bytes = (global uchar *)(assay_size + 1);\n"                     \
    "    global AssaySlot *assay_slots = (global AssaySlot *)(assay_bytes + ASSAY_ROOM);\n"   \
    "#line 1 \"the list\"\n"                                                                  \
    "    %s assay_value[] = %s%s%s;\n"                                                        \
    "    *assay_size = sizeof assay_value;\n"                                                 \
    "    for (uint assay_i = 0; assay_i < *assay_size && assay_i < ASSAY_ROOM; assay_i++)\n"  \
    "        assay_bytes[assay_i] = ((private uchar *)assay_value)[assay_i];\n"               \
    "}\n"

// The numbers are read at run time, so that one build serves all cases. To be freed.
static char *initialiser_list(const Given *given) {
    char *list = NULL;
    int index = 0;
    for (const char *at = given->braces; *at; at++) {
        if (*at == '#') {
            text_append(&list, "", "assay_mark(assay_slots + %d)->assay_%s", index,
                        given->numbers[index].is_real ? "real" : "whole");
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
    char *source = text_format(INITIALISER_SOURCE, launch->source, MOST_BYTES, type,
                               is_array ? "" : "{", list, is_array ? "" : "}");
    const Launch own = {.source = source, .defines = launch->defines, .flags = launch->flags};
    const Program program = *device_build(opencl.device, &own, opencl_build);
    free(source);
    free(list);
    return program;
}

static Initialised initialise(const Launch *launch, const Given *given, const char *type,
                              bool is_array) {
    const Program program = build_initialiser(launch, given, type, is_array);
    if (!program.handle)
        return (Initialised){.fault =
                                 text_format("%.*s", (int)strcspn(program.log, "\n"), program.log)};
    const size_t size = sizeof(Exchange) + (size_t)given->count * sizeof(Slot);
    Exchange *exchange = allocate(size, 1);
    for (int i = 0; i < given->count; i++) {
        const double value = given->numbers[i].value;
        exchange->slots[i] = (Slot){fabs(value) < 0x1p63 ? (int64_t)value : 0, (float)value};
    }
    opencl_run_helper(program.handle, "assay_initialise", exchange, size, NULL);
    int read = 0;
    while (read < given->count && exchange->slots[read].was_read)
        read++;
    Initialised made = {.size = (size_t)exchange->size};
    if (read < given->count)
        made.fault = text_format("it has no place for number %d", read + 1);
    else if (made.size > MOST_BYTES)
        made.fault = text_format("it is larger than %d bytes", MOST_BYTES);
    else
        made.bytes = duplicate(exchange->bytes, made.size);
    free(exchange);
    return made;
}

Initialised opencl_initialise(const Launch *launch, const Given *given, const char *type,
                              bool may_be_array) {
    const Initialised one = initialise(launch, given, type, false);
    if (one.bytes || !may_be_array)
        return one;
    const Initialised array = initialise(launch, given, type, true);
    free(array.bytes ? one.fault : array.fault);
    return array.bytes ? array : one;
}
