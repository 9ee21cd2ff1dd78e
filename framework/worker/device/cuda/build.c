#include "worker/device/cuda/build.h"

#include "worker/device/cuda/compiler.h"
#include "worker/device/cuda/shared_source.h"
#include "worker/problem.h"
#include "worker/registry.h"

#include <stdlib.h>
#include <string.h>

// Division and roots then have the accuracy of OpenCL's, which is all that the shared sources ask.
static const char PLAN_FLAGS[] = "-default-device -w -prec-div=false -prec-sqrt=false";

// Returns a log, to be freed; or NULL.
static char *load_function(CudaHandle *function, const void *image, const char *symbol) {
    char log[4096] = "";
    int options[] = {CUDA_JIT_ERROR_LOG, CUDA_JIT_ERROR_LOG_SIZE};
    void *values[] = {log, (void *)sizeof log}; // NOLINT(performance-no-int-to-ptr)
    CudaHandle module;
    CudaResult error = cu.ModuleLoadDataEx(&module, image, ASSAY_COUNT(options), options, values);
    if (error == CUDA_NO_BINARY_FOR_GPU)
        problem_report(STATUS_SKIPPED, "its code is not for this GPU, which is sm_%d",
                       cuda.capability);
    if (error)
        return text_format("error: the driver refuses it with %s\n%s", cuda_error_name(error), log);
    error = cu.ModuleGetFunction(function, module, symbol);
    if (error == CUDA_NOT_FOUND)
        return text_format("error: it has no kernel named %s; in compiled code, a name from C++ is "
                           "mangled",
                           symbol);
    return error ? text_format("error: %s does not load: %s", symbol, cuda_error_name(error))
                 : NULL;
}

static Program finish_kernel(CudaKernel kernel, char *log) {
    if (!log)
        return (Program){.handle = duplicate(&kernel, sizeof kernel)};
    free(kernel.parameters);
    return (Program){.log = log};
}

static Program load_compiled_code(const Launch *launch) {
    CudaKernel kernel = {.parameter_count = cu_later.FuncGetParamInfo ? 0 : -1};
    char *log = load_function(&kernel.function, launch->source, launch->entry);
    size_t offset;
    size_t size;
    while (
        !log && cu_later.FuncGetParamInfo &&
        !cu_later.FuncGetParamInfo(kernel.function, (size_t)kernel.parameter_count, &offset, &size))
        APPEND(kernel.parameters, kernel.parameter_count,
               ((CudaParameter){CUDA_TAKES_BYTES, (int)size}));
    return finish_kernel(kernel, log);
}

// The symbol is that of a template's instance, with a number for each parameter. kernel_facts.cu
// makes them, and the mangling writes each as "Li" and its digits.
static void read_parameters(CudaKernel *kernel, const char *symbol) {
    enum { KINDS = 8 };
    kernel->parameter_count = 0;
    for (const char *at = symbol; (at = strstr(at, "Li")); at++) {
        const int code = (int)strtol(at + strlen("Li"), NULL, 10);
        APPEND(kernel->parameters, kernel->parameter_count,
               ((CudaParameter){(CudaTakes)(code % KINDS), code / KINDS}));
    }
}

static Program compile(const CudaSource *source, const char *symbol) {
    const Compiled compiled = compiler_run(source);
    CudaKernel kernel = {.parameter_count = -1};
    char *log = compiled.log ? text_copy(compiled.log)
                             : load_function(&kernel.function, compiled.image,
                                             symbol ? symbol : compiled.symbols[0]);
    if (compiled.symbols[1])
        read_parameters(&kernel, compiled.symbols[1]);
    compiled_free(&compiled);
    return finish_kernel(kernel, log);
}

// To be freed.
static char *with_facts(const Launch *launch, const char *ending) {
    return text_format("%s%s\n#line 1 \"kernel_facts.cu\"\n%s\n%s", launch->defines, launch->source,
                       registry_file("kernel_facts.cu", NULL), ending);
}

static Program compile_own_source(const Launch *launch) {
    char *text = with_facts(launch, "");
    char *facts = text_format("assay::tell<decltype(assay::codes_of(%s))>", launch->entry);
    const Program program = compile(
        &(CudaSource){text, "entry", launch->flags, cuda.capability, {launch->entry, facts}}, NULL);
    free(facts);
    free(text);
    return program;
}

static Program compile_plan(const Launch *launch) {
    char *text = cuda_source_of_plan(launch);
    const Program program =
        compile(&(CudaSource){text, launch->file_name, PLAN_FLAGS, cuda.capability}, launch->entry);
    free(text);
    return program;
}

const CudaKernel *cuda_build(const Launch *launch) {
    if (launch->prelude)
        return device_program(cuda.device, launch, compile_plan);
    // Each entry is a build of its own, since it may be a template's instance.
    Launch own = *launch;
    own.uses = launch->entry;
    return device_program(cuda.device, &own,
                          launch->binary_size ? load_compiled_code : compile_own_source);
}

static Program compile_helper(const Launch *launch) {
    char *text = with_facts(launch, launch->uses);
    const Program program =
        compile(&(CudaSource){text, "the list", launch->flags, cuda.capability}, "assay_helper");
    free(text);
    return program;
}

Program cuda_build_helper(const Launch *launch, const char *helper) {
    Launch own = *launch;
    own.uses = helper;
    return *device_build(cuda.device, &own, compile_helper);
}
