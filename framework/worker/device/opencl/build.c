#include "worker/device/opencl/build.h"

#include "worker/device/opencl/context.h"
#include "worker/device/opencl/translate.h"

#include <stdlib.h>

static char *whole_source(const Launch *launch) {
    if (!launch->prelude)
        return text_format("%s%s", launch->defines, launch->source);
    char *body =
        text_format("%s#line 1 \"%s\"\n%s", launch->uses, launch->file_name, launch->source);
    char *translated = launch->dialect ? translate_to_opencl(launch, body) : NULL;
    char *text =
        text_format("%s%s\n%s", launch->defines, launch->prelude, translated ? translated : body);
    free(translated);
    free(body);
    return text;
}

Program opencl_build(const Launch *launch) {
    char *text = whole_source(launch);
    cl_int error;
    cl_program program =
        cl.CreateProgramWithSource(opencl.context, 1, (const char **)&text, NULL, &error);
    free(text);
    char *flags = text_format("-cl-kernel-arg-info %s", launch->flags ? launch->flags : "");
    if (error == CL_SUCCESS)
        error = cl.BuildProgram(program, 1, &opencl.id, flags, NULL, NULL);
    free(flags);
    if (error == CL_SUCCESS)
        return (Program){.handle = program};
    size_t size = 0;
    cl.GetProgramBuildInfo(program, opencl.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1, 1);
    cl.GetProgramBuildInfo(program, opencl.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    cl.ReleaseProgram(program);
    if (!*text_trim(log))
        text_append(&log, "", "%s", opencl_error_name(error));
    return (Program){.log = log};
}
