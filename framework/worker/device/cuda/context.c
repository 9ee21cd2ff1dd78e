#include "worker/device/cuda/context.h"

#include "worker/crash.h"
#include "worker/device/cuda/sanitizer.h"
#include "worker/problem.h"

CudaFunctions cu;
CudaLaterFunctions cu_later;
CudaContext cuda;

// After one of these, every call fails until the process ends.
static const struct {
    CudaResult error;
    const char *meaning;
} FATAL_ERRORS[] = {
    {214, "the GPU's memory has a fault"},
    {700, "the kernel reads or writes outside its memory"},
    {702, "the kernel ran for longer than the system allows"},
    {710, "an assertion failed in the kernel"},
    {714, "the kernel's stack is broken"},
    {715, "the kernel has an illegal instruction"},
    {716, "the kernel makes a misaligned access; if it needs aligned tensors, give `align`"},
    {717, "the kernel uses an address of the wrong kind of memory"},
    {718, "the kernel jumps to no code"},
    {719, "the kernel has stopped at a fault"},
    {999, "the GPU is lost"},
};

const char *cuda_error_name(CudaResult error) {
    const char *name = NULL;
    cu.GetErrorName(error, &name);
    return name ? name : "an unknown error";
}

static noreturn void end_worker(CudaResult error, const char *meaning) {
    const char *report = sanitizer_take_report();
    crash_with_cause(report ? text_format("%.1000s", report)
                            : text_format("%s (%s)", meaning, cuda_error_name(error)));
}

bool cuda_succeeded(CudaResult error, const char *action) {
    if (error == CUDA_DONE)
        return true;
    for (int i = 0; i < ASSAY_COUNT(FATAL_ERRORS); i++)
        if (FATAL_ERRORS[i].error == error)
            end_worker(error, FATAL_ERRORS[i].meaning);
    if (error == CUDA_OUT_OF_MEMORY)
        problem_report(STATUS_SKIPPED, "out of memory: the GPU has no room for %s", action);
    else
        problem_report(STATUS_FAILED, "CUDA refused %s: %s", action, cuda_error_name(error));
    return false;
}

int cuda_device_number(int fact) {
    int number = 0;
    cu.DeviceGetAttribute(&number, fact, cuda.id);
    return number;
}
