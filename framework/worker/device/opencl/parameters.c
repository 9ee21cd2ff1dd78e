#include "worker/device/opencl/parameters.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void find_scalar(Parameter *parameter) {
    snprintf(parameter->target, sizeof parameter->target, "%.*s",
             (int)strcspn(parameter->type, "*"), parameter->type);
    const char *target = text_trim(parameter->target);
    size_t length = strlen(target);
    while (length > 0 && isdigit((unsigned char)target[length - 1]))
        length--;
    parameter->width = target[length] ? (int)strtol(target + length, NULL, 10) : 1;
    if (target[length] && find_word("2 3 4 8 16", target + length) < 0)
        return;
    for (const Cast *cast = CASTS; cast->name; cast++)
        if (strlen(cast->name) == length && strncmp(cast->name, target, length) == 0)
            parameter->scalar = cast;
}

// Some drivers put the access qualifier in the type's name.
static int image_kind_of(const char *type) {
    char name[WORD_SIZE];
    for (int kind = 0; kind < count_words(IMAGE_KINDS); kind++) {
        snprintf(name, sizeof name, "%s_t", image_kind_name((ImageKind)kind));
        if (text_ends_with(type, name))
            return kind;
    }
    return -1;
}

Parameter opencl_parameter(cl_kernel kernel, cl_uint index) {
    Parameter parameter = {
        .name = "its parameter", .type = "another type", .image_kind = -1, .is_written = true};
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_access_qualifier access;
    if (cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                            NULL) ||
        cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access,
                            NULL) ||
        cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof parameter.type,
                            parameter.type, NULL))
        return parameter;
    cl.GetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof parameter.name, parameter.name,
                        NULL);
    parameter.image_kind = image_kind_of(parameter.type);
    parameter.is_written = access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    const bool is_pointer = strchr(parameter.type, '*') || space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
                            space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    if (parameter.image_kind >= 0 ||
        (access != CL_KERNEL_ARG_ACCESS_NONE && !strchr(parameter.type, '*')))
        parameter.takes = TAKES_IMAGE;
    else if (text_ends_with(parameter.type, "sampler_t"))
        parameter.takes = TAKES_SAMPLER;
    else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        parameter.takes = TAKES_LOCAL;
    else
        parameter.takes = is_pointer ? TAKES_POINTER : TAKES_VALUE;
    find_scalar(&parameter);
    return parameter;
}
