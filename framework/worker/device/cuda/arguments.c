#include "worker/device/cuda/arguments.h"

#include "worker/device/cuda/memory.h"
#include "worker/device/cuda/structs.h"
#include "worker/device/cuda/tile_maps.h"
#include "worker/device/numbers.h"
#include "worker/problem.h"

#include <stdlib.h>

static void add(CudaArguments *arguments, const void *bytes, size_t size) {
    APPEND(arguments->values, arguments->count, duplicate(bytes, size));
}

static void add_pointer(CudaArguments *arguments, const AssayTensor *tensor) {
    add(arguments, &(CudaAddress){cuda_address(tensor ? tensor->buffer : NULL)},
        sizeof(CudaAddress));
}

static void add_tile_map(CudaArguments *arguments, const AssayArg *arg) {
    CudaTileMap map = {0};
    cuda_map_tiles(&map, arg);
    add(arguments, &map, sizeof map);
}

static void add_planned(CudaArguments *arguments, const AssayArg *arg) {
    char numbers[MAX_PLANNED_BYTES];
    int32_t layout[4];
    if (arg->kind == ASSAY_ARG_IMAGE || arg->kind == ASSAY_ARG_LOCAL)
        problem_report(STATUS_FAILED, "the launch plan: only OpenCL takes images and local memory");
    else if (arg->kind == ASSAY_ARG_NUMBERS)
        add(arguments, numbers, store_planned_numbers(numbers, arg));
    else if (arg->kind == ASSAY_ARG_TILE_MAP || arg->kind == ASSAY_ARG_WINDOW_MAP)
        add_tile_map(arguments, arg);
    else
        add_pointer(arguments, arg->tensor);
    if (arg_is_tensor(arg)) {
        tensor_layout_vector(arg->tensor, layout);
        add(arguments, layout, sizeof layout);
    }
}

// Frees the advice.
static void refuse(const Launch *launch, int place, CudaParameter parameter, char *advice) {
    static const char *const KINDS[] = {
        [CUDA_TAKES_BYTES] = "a value",         [CUDA_TAKES_POINTER] = "a pointer",
        [CUDA_TAKES_SIGNED] = "a whole number", [CUDA_TAKES_UNSIGNED] = "an unsigned number",
        [CUDA_TAKES_REAL] = "a real number",    [CUDA_TAKES_STRUCT] = "a struct"};
    problem_report(STATUS_BAD_INPUT,
                   "%s: argument %d does not suit %s, which takes %s of %d bytes there; %s",
                   launch->given[place].bound->origin, place + 1, launch->entry,
                   KINDS[parameter.takes], parameter.size, advice);
    free(advice);
}

// Compiled code does not tell its types, so there a number is an int or a float unless it is cast.
static Cast type_of_number(const Given *given, CudaParameter parameter) {
    static const AssayNumberKind KINDS[] = {[CUDA_TAKES_SIGNED] = ASSAY_SIGNED,
                                            [CUDA_TAKES_UNSIGNED] = ASSAY_UNSIGNED,
                                            [CUDA_TAKES_REAL] = ASSAY_FLOATING};
    if (parameter.takes != CUDA_TAKES_BYTES && parameter.takes != CUDA_TAKES_STRUCT)
        return (Cast){.kind = KINDS[parameter.takes], .size = parameter.size};
    return *given_type(given);
}

// These return advice, to be freed; or NULL.
static char *add_numbers(CudaArguments *arguments, const Given *given, CudaParameter parameter) {
    const Cast type = type_of_number(given, parameter);
    const int size = given->count * type.size;
    if (parameter.size > 0 && size != parameter.size)
        return text_format("this has %d bytes, so cast it, as long(N) or half(X)", size);
    char *bytes = allocate((size_t)size, 1);
    APPEND(arguments->values, arguments->count, bytes);
    char *misfit = NULL;
    for (int i = 0; i < given->count && !misfit; i++)
        if (!(misfit = number_misfit(given->numbers[i], type.kind, type.size)))
            store_number(bytes + (ptrdiff_t)i * type.size, type.kind, type.size,
                         given->numbers[i].value);
    return misfit;
}

static char *add_given(CudaArguments *arguments, const Launch *launch, int place,
                       CudaParameter parameter) {
    const Given *given = &launch->given[place];
    const bool may_be_pointer =
        parameter.takes == CUDA_TAKES_POINTER ||
        (parameter.takes == CUDA_TAKES_BYTES && parameter.size % sizeof(CudaAddress) == 0 &&
         parameter.size <= (int)sizeof(CudaAddress));
    if (given->bound->passing != PASS_NUMBERS) {
        add_pointer(arguments, launch->args[place].tensor);
        return may_be_pointer ? NULL : text_copy("give a number, or a list for a struct");
    }
    const bool is_list = *given->braces == '{';
    const bool is_half = given->bound->cast == cast_named("half");
    if (parameter.takes == CUDA_TAKES_POINTER)
        return text_copy("give a tensor, memory or null");
    if (parameter.takes == CUDA_TAKES_STRUCT && !is_list && !is_half)
        return text_copy("give a list, or half(X) for a __half");
    if (parameter.takes == CUDA_TAKES_STRUCT && is_list) {
        char *bytes = allocate((size_t)parameter.size, 1);
        APPEND(arguments->values, arguments->count, bytes);
        return cuda_make_struct(launch, place, bytes, (size_t)parameter.size);
    }
    if (is_list && parameter.takes != CUDA_TAKES_BYTES)
        return text_copy("give one number");
    return add_numbers(arguments, given, parameter);
}

CudaArguments cuda_arguments(const CudaKernel *kernel, const Launch *launch) {
    CudaArguments arguments = {0};
    const bool is_described = kernel->parameter_count >= 0;
    if (is_described && kernel->parameter_count != launch->arg_count)
        problem_report(STATUS_BAD_INPUT, "%s: %s takes %d arguments, and %d are given",
                       launch->args_origin, launch->entry, kernel->parameter_count,
                       launch->arg_count);
    for (int i = 0; i < launch->arg_count && !problem_pending(); i++) {
        if (!launch->given) {
            add_planned(&arguments, &launch->args[i]);
            continue;
        }
        const CudaParameter parameter = is_described ? kernel->parameters[i] : (CudaParameter){0};
        char *advice = add_given(&arguments, launch, i, parameter);
        if (advice)
            refuse(launch, i, parameter, advice);
    }
    return arguments;
}

void cuda_arguments_free(const CudaArguments *arguments) {
    for (int i = 0; i < arguments->count; i++)
        free(arguments->values[i]);
    free(arguments->values);
}
