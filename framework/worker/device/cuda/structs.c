#include "worker/device/cuda/structs.h"

#include "core/files.h"
#include "worker/device/cuda/build.h"
#include "worker/device/cuda/memory.h"
#include "worker/device/cuda/queue.h"

#include <stdlib.h>
#include <string.h>

// The numbers are read at run time, so that one build serves all cases. One more goes in before the
// closing brace that `extra` points to.
static void put_list(FILE *out, const Given *given, const char *extra) {
    int index = 0;
    for (const char *at = given->braces; *at; at++) {
        if (at == extra)
            fputs(", assay::Whole{}", out);
        if (*at != '#') {
            fputc(*at, out);
            continue;
        }
        fprintf(out, "assay::%s{assay_numbers[%d]}",
                given->numbers[index].is_real ? "Real" : "Whole", index);
        index++;
    }
}

// C++ lets too few numbers pass, so this asks of each list whether it could take another.
static void put_check_for_room(FILE *out, const Given *given) {
    for (const char *end = given->braces; (end = strchr(end, '}')); end++) {
        fputs("template <class Type_> constexpr __device__ auto assay_has_room(double "
              "*assay_numbers, "
              "char (*)[",
              out);
        fprintf(out, "%d]) -> decltype(Type_", (int)(end - given->braces));
        put_list(out, given, end);
        fputs(", true) { return true; }\n", out);
        fprintf(out,
                "static_assert(!assay_has_room<AssayStruct>(nullptr, (char (*)[%d])nullptr), "
                "\"a list has too few numbers\");\n",
                (int)(end - given->braces));
    }
}

// To be freed.
static char *write_helper(const Launch *launch, int place) {
    char *text = NULL;
    FILE *out = open_text_stream(&text);
    fprintf(out,
            "#line 1 \"the list\"\n"
            "typedef decltype(assay::nth_of<%d>(%s))::Type AssayStruct;\n"
            "template <class> constexpr __device__ bool assay_has_room(double *, void *) {\n"
            "    return false;\n"
            "}\n",
            place, launch->entry);
    put_check_for_room(out, &launch->given[place]);
    fputs("extern \"C\" __global__ void assay_helper(double *assay_numbers) {\n"
          "    const AssayStruct assay_value = ",
          out);
    put_list(out, &launch->given[place], NULL);
    fputs(";\n    memcpy(assay_numbers, &assay_value, sizeof assay_value);\n}\n", out);
    fclose(out);
    return text;
}

static void run_helper(const CudaKernel *helper, const Given *given, void *bytes, size_t size) {
    const size_t numbers_size = (size_t)given->count * sizeof(double);
    void *buffer = cuda_create_buffer(size + numbers_size);
    if (!buffer)
        return;
    double *numbers = allocate(numbers_size, 1);
    for (int i = 0; i < given->count; i++)
        numbers[i] = given->numbers[i].value;
    cuda_write_buffer(buffer, 0, numbers, numbers_size);
    free(numbers);
    CudaAddress address = cuda_address(buffer);
    cuda_enqueue(&(CudaLaunch){helper->function, {1, 1, 1}, {1, 1, 1}, 0, (void *[]){&address}},
                 false);
    cuda_read_buffer(buffer, 0, bytes, size);
    cuda_free_buffer(buffer);
}

char *cuda_make_struct(const Launch *launch, int place, void *bytes, size_t size) {
    char *helper = write_helper(launch, place);
    const Program program = cuda_build_helper(launch, helper);
    free(helper);
    if (!program.handle) {
        const char *error = strstr(program.log, "error");
        error = error ? error : program.log;
        return text_format("its numbers do not make one: %.*s", (int)strcspn(error, "\n"), error);
    }
    run_helper(program.handle, &launch->given[place], bytes, size);
    return NULL;
}
