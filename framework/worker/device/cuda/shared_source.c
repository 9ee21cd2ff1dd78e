// opencl_c.cu gives C++ the types and functions of OpenCL C. This file rewrites the three things
// that no definition can, and keeps each line where it was.
#include "worker/device/cuda/shared_source.h"

#include "core/files.h"
#include "worker/device/translate.h"
#include "worker/registry.h"

#include <stdlib.h>
#include <string.h>

static size_t name_length(const char *text) {
    size_t length = 0;
    while (is_name_character(text[length]))
        length++;
    return length;
}

static bool holds_a_list(const char *bracket) {
    for (int depth = 1; depth > 0 && *++bracket;) {
        depth += (*bracket == '(') - (*bracket == ')');
        if (depth == 1 && *bracket == ',')
            return true;
    }
    return false;
}

// C++ has no (Item){at, 1}, and would read (int2)(x, y) as a cast of y alone. Each of these
// functions returns how much of the text it has taken.
static size_t put_literal(FILE *out, const char *at) {
    const size_t length = *at == '(' ? name_length(at + 1) : 0;
    if (length == 0 || is_name_character(at[-1]) || at[length + 1] != ')')
        return 0;
    const char *opener = at + length + 2;
    if (*opener != '{' && !(*opener == '(' && holds_a_list(opener)))
        return 0;
    fprintf(out, "%.*s", (int)length, at + 1);
    return length + 2;
}

static bool starts_with_assignment(const char *text) {
    text += strspn(text, " ");
    text += *text && strchr("+-*/&|", *text);
    return text[0] == '=' && text[1] != '=';
}

static size_t put_swizzle(FILE *out, const char *at) {
    static const char LANES[] = "xyzw";
    const size_t length = *at == '.' ? name_length(at + 1) : 0;
    if (length < 2 || length > 4 || strspn(at + 1, LANES) != length)
        return 0;
    fputs(starts_with_assignment(at + 1 + length) ? ".place<" : ".pick<", out);
    for (size_t i = 1; i <= length; i++)
        fputc('1' + (int)(strchr(LANES, at[i]) - LANES), out);
    fputs(">()", out);
    return length + 1;
}

// A macro could not take `global` away, since __global__ is made with that word.
static size_t put_name(FILE *out, const char *at) {
    const size_t length = name_length(at);
    if (length != strlen("global") || strncmp(at, "global", length) != 0)
        fprintf(out, "%.*s", (int)length, at);
    return length;
}

// Inline PTX has words such as `global`, which must stay.
static size_t put_string(FILE *out, const char *at) {
    return fwrite(at, 1, string_length(at), out);
}

static void put_as_cxx(FILE *out, const char *text) {
    while (*text) {
        size_t taken = put_string(out, text);
        taken = taken ? taken : put_literal(out, text);
        taken = taken ? taken : put_swizzle(out, text);
        taken = taken ? taken : put_name(out, text);
        if (!taken)
            fputc(*text++, out);
        text += taken;
    }
}

char *cuda_source_of_plan(const Launch *launch) {
    char *in_opencl = opencl_source_of_plan(launch);
    char *text = NULL;
    FILE *out = open_text_stream(&text);
    fprintf(out, "namespace opencl {\n#line 1 \"opencl_c.cu\"\n%s%s",
            registry_file("opencl_c.cu", NULL), launch->defines);
    put_as_cxx(out, in_opencl);
    fputs("\n}\n", out);
    fclose(out);
    free(in_opencl);
    return text;
}
