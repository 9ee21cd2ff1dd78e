// The OpenGL ES 3.1 runtime, on an EGL device with no window.
#include "worker/device/devices.h"

#include "core/base.h"
#include "core/tensor.h"
#include "worker/device/gles/declarations.h"
#include "worker/device/gles/gles_functions.h"
#include "worker/device/gles/loop_probe.h"
#include "worker/device/gles/paste.h"
#include "worker/device/programs.h"
#include "worker/problem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    GLuint name;
} Object;

typedef struct {
    GLint location;
    GLenum scalar; // GL_FLOAT, GL_INT or GL_UNSIGNED_INT
    int count;
    union {
        GLfloat reals[4];
        GLint ints[4];
        GLuint unsigneds[4];
    };
} Uniform;

typedef struct {
    GLuint binding, name;
    GLsizeiptr size; // 0 for the whole buffer
} Block;

typedef struct {
    GLuint program, groups[3];
    Block buffers[ASSAY_MAX_ARGS];
    Uniform uniforms[ASSAY_MAX_ARGS];
    int buffer_count, uniform_count;
} Bound;

static EglFunctions egl;
static GlFunctions gl;
static Device *self;
static const Bound *current; // whose buffers and uniforms are set
static GLuint timer_query;
static Object *cut_loops; // the loop probe's counter, on a driver that needs one
static PFNGLGETQUERYOBJECTUI64VEXTPROC get_query_result;

static void check_errors(const char *action) {
    const GLenum error = gl.GetError();
    if (error != GL_NO_ERROR)
        problem_report(STATUS_FAILED, "GLES refused %s: error 0x%04X%s", action, error,
                       error == GL_OUT_OF_MEMORY ? ", out of memory" : "");
}

static GLint get_integer(GLenum key) {
    GLint value = 0;
    gl.GetIntegerv(key, &value);
    return value;
}

static void *create_buffer(size_t size) {
    Object *buffer = allocate(1, sizeof *buffer);
    gl.GenBuffers(1, &buffer->name);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    gl.BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, GL_STATIC_COPY);
    check_errors("a buffer");
    return buffer;
}

static void free_buffer(void *buffer) {
    gl.DeleteBuffers(1, &((Object *)buffer)->name);
    free(buffer);
}

static void write_buffer(void *buffer, size_t offset, const void *bytes, size_t size) {
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, ((Object *)buffer)->name);
    gl.BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, bytes);
    check_errors("an upload");
}

static void read_buffer(void *buffer, size_t offset, void *bytes, size_t size) {
    // A driver may move a buffer that gets mapped into host memory, where shaders then find it
    // slowly. So only this one is ever mapped.
    static GLuint staging;
    static size_t staging_size;
    if (!staging)
        gl.GenBuffers(1, &staging);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, staging);
    if (size > staging_size) {
        gl.BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
        staging_size = size;
    }
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl.BindBuffer(GL_COPY_READ_BUFFER, ((Object *)buffer)->name);
    gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)offset, 0,
                         (GLsizeiptr)size);
    const void *mapped =
        gl.MapBufferRange(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (mapped) {
        memcpy(bytes, mapped, size);
        gl.UnmapBuffer(GL_COPY_WRITE_BUFFER);
    }
    check_errors("a download");
}

static const char *find_version_line(const char *source) {
    for (const char *line = source; *line; line = strchrnul(line + 1, '\n')) {
        char word[WORD_SIZE];
        if (sscanf(line, " # %63[a-z]", word) == 1 && text_equal(word, "version"))
            return strchr(line, '#');
    }
    return NULL;
}

// Definitions must follow the #version line, and messages must keep the file's line numbers.
static char *whole_source(const Launch *launch, bool with_probe) {
    if (launch->prelude) {
        char *declarations = launch->dialect ? glsl_declarations(launch) : text_copy("");
        char *joined = text_format("#version 310 es\n%s%s\n%s%s#line 1\n%s\n", launch->defines,
                                   launch->prelude, declarations, launch->uses, launch->source);
        char *expanded = expand_pasting_macros(joined);
        free(declarations);
        free(joined);
        return expanded;
    }
    const char *head = with_probe ? LOOP_PROBE_HEAD : "";
    const char *tail = with_probe ? LOOP_PROBE_TAIL : "";
    const char *version = find_version_line(launch->source);
    if (!version)
        return text_format("#version 310 es\n%s%s#line 1\n%s%s", launch->defines, head,
                           launch->source, tail);
    const char *body = strchrnul(version, '\n');
    int line = 1;
    for (const char *at = launch->source; at < body; at++)
        line += *at == '\n';
    return text_format("%.*s\n%s%s#line %d\n%s%s", (int)(body - launch->source), launch->source,
                       launch->defines, head, line, body, tail);
}

static Program compile(const Launch *launch, bool with_probe) {
    char *text = whole_source(launch, with_probe);
    const GLuint program = gl.CreateShaderProgramv(GL_COMPUTE_SHADER, 1, (const char **)&text);
    free(text);
    GLint linked = 0;
    gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return (Program){.handle = duplicate(&(Object){program}, sizeof(Object))};
    GLint size = 0;
    gl.GetProgramiv(program, GL_INFO_LOG_LENGTH, &size);
    char *log = allocate((size_t)size + 1, 1);
    gl.GetProgramInfoLog(program, size, NULL, log);
    gl.DeleteProgram(program);
    return (Program){.log = log};
}

// The messages about a faulty source must be about that source alone.
static Program build(const Launch *launch) {
    const Program probed = cut_loops && !launch->prelude ? compile(launch, true) : (Program){0};
    free(probed.log);
    return probed.handle ? probed : compile(launch, false);
}

static bool loops_were_cut(void) {
    GLuint count = 0;
    if (cut_loops)
        read_buffer(cut_loops, 0, &count, sizeof count);
    if (count > 0)
        write_buffer(cut_loops, 0, &(GLuint){0}, sizeof count);
    return count > 0;
}

static GLint uniform_property(GLuint program, GLuint index, GLenum property) {
    GLint value = -1;
    gl.GetProgramResourceiv(program, GL_UNIFORM, index, 1, &property, 1, NULL, &value);
    return value;
}

static bool describe_type(GLenum type, Uniform *uniform) {
    static const GLenum TYPES[][5] = {
        {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4, GL_FLOAT},
        {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4, GL_INT},
        {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4, GL_INT},
        {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4,
         GL_UNSIGNED_INT},
    };
    for (int row = 0; row < ASSAY_COUNT(TYPES); row++) {
        for (int i = 0; i < 4; i++) {
            if (TYPES[row][i] == type) {
                uniform->scalar = TYPES[row][4];
                uniform->count = i + 1;
                return true;
            }
        }
    }
    return false;
}

static const AssayArg *find_uniform_arg(const Launch *launch, const char *name, GLint location) {
    for (int i = 0; i < launch->arg_count; i++) {
        const AssayArg *arg = &launch->args[i];
        const bool goes_by_name = arg->uniform && !launch->dialect;
        if ((arg->kind == ASSAY_ARG_NUMBERS || arg_is_tensor(arg)) &&
            (goes_by_name ? text_equal(arg->uniform, name) : location == i))
            return arg;
    }
    return NULL;
}

// The shader gives the uniform's type, and the arguments give its value.
static void bind_uniform(Bound *bound, const Launch *launch, GLuint index) {
    char name[WORD_SIZE] = "";
    gl.GetProgramResourceName(bound->program, GL_UNIFORM, index, sizeof name, NULL, name);
    if (text_equal(name, LOOP_PROBE_COUNTER))
        return;
    Uniform uniform = {.location = uniform_property(bound->program, index, GL_LOCATION)};
    const AssayArg *arg = find_uniform_arg(launch, name, uniform.location);
    const GLenum type = (GLenum)uniform_property(bound->program, index, GL_TYPE);
    if (uniform.location < 0 || !describe_type(type, &uniform)) {
        problem_report(launch_fault(launch), "%s: the uniform %s is not a plain number or vector",
                       launch->file_name, name);
        return;
    }
    const int given = !arg ? 0 : arg_is_tensor(arg) ? 4 : arg->count;
    if (!arg || given != uniform.count || bound->uniform_count == ASSAY_MAX_ARGS) {
        problem_report(launch_fault(launch), "%s: the uniform %s takes %d values, and %d are given",
                       launch->uniforms_origin, name, uniform.count, given);
        return;
    }
    if (arg_is_tensor(arg))
        tensor_layout_vector(arg->tensor, uniform.ints);
    for (int i = 0; i < arg->count; i++) {
        if (uniform.scalar == GL_FLOAT)
            uniform.reals[i] = (GLfloat)arg->numbers[i];
        else
            uniform.unsigneds[i] = (GLuint)(int64_t)arg->numbers[i];
    }
    bound->uniforms[bound->uniform_count++] = uniform;
}

// A shader that asks for a buffer's length must not find the canaries counted in it.
static GLsizeiptr visible_size(const Launch *launch, const AssayTensor *tensor) {
    if (!tensor || !strstr(launch->source, ".length"))
        return 0;
    const size_t before = (size_t)tensor->offset * (size_t)assay_types[tensor->type].size;
    return (GLsizeiptr)((before + tensor_span(tensor) + 3) / 4 * 4);
}

static void bind_buffers(Bound *bound, const Launch *launch) {
    for (int i = 0; i < launch->arg_count; i++) {
        const AssayArg *arg = &launch->args[i];
        if (!arg_is_tensor(arg) && arg->kind != ASSAY_ARG_BUFFER)
            continue;
        const int place = launch->dialect ? bound->buffer_count : i;
        const Object *buffer = arg->tensor ? arg->tensor->buffer : NULL;
        bound->buffers[bound->buffer_count++] =
            (Block){(GLuint)(arg->binding ? arg->binding - 1 : place), buffer ? buffer->name : 0,
                    visible_size(launch, arg->tensor)};
    }
    // A block left out would see whatever an earlier launch bound there.
    GLint block_count = 0;
    gl.GetProgramInterfaceiv(bound->program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES,
                             &block_count);
    for (GLuint block = 0; (GLint)block < block_count; block++) {
        GLint binding = 0;
        gl.GetProgramResourceiv(bound->program, GL_SHADER_STORAGE_BLOCK, block, 1,
                                &(GLenum){GL_BUFFER_BINDING}, 1, NULL, &binding);
        bool given = false;
        for (int i = 0; i < bound->buffer_count; i++)
            given |= bound->buffers[i].binding == (GLuint)binding;
        if (!given)
            problem_report(launch_fault(launch),
                           "%s: the shader's buffer at binding %d is not given",
                           launch->args_origin, binding);
    }
}

static void *bind(const Launch *launch) {
    if (launch->dialect && glsl_block_count(launch) > ASSAY_MAX_BLOCKS) {
        problem_report(STATUS_FAILED,
                       "%s needs %d storage blocks, and a shader may have %d; see assay_viewed()",
                       launch->file_name, glsl_block_count(launch), ASSAY_MAX_BLOCKS);
        return NULL;
    }
    const Object *program = device_program(self, launch, build);
    if (!program)
        return NULL;
    Bound *bound = allocate(1, sizeof *bound);
    bound->program = program->name;
    GLint local[3] = {1, 1, 1};
    gl.GetProgramiv(bound->program, GL_COMPUTE_WORK_GROUP_SIZE, local);
    for (GLuint i = 0; i < 3; i++) {
        GLint most = 0;
        gl.GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, i, &most);
        bound->groups[i] = (GLuint)assay_ceil_div(launch->global[i], local[i]);
        if (bound->groups[i] > (GLuint)most)
            problem_report(STATUS_SKIPPED, "it needs %u work-groups in a row; the device allows %d",
                           bound->groups[i], most);
    }
    bind_buffers(bound, launch);
    GLint uniform_count = 0;
    gl.GetProgramInterfaceiv(bound->program, GL_UNIFORM, GL_ACTIVE_RESOURCES, &uniform_count);
    for (GLuint i = 0; (GLint)i < uniform_count; i++)
        bind_uniform(bound, launch, i);
    check_errors("the shader");
    return bound;
}

static void unbind(void *bound) {
    current = NULL;
    free(bound);
}

static void set_uniform(const Uniform *uniform) {
    const int index = uniform->count - 1;
    const PFNGLUNIFORM1FVPROC reals[] = {gl.Uniform1fv, gl.Uniform2fv, gl.Uniform3fv,
                                         gl.Uniform4fv};
    const PFNGLUNIFORM1IVPROC ints[] = {gl.Uniform1iv, gl.Uniform2iv, gl.Uniform3iv, gl.Uniform4iv};
    const PFNGLUNIFORM1UIVPROC unsigneds[] = {gl.Uniform1uiv, gl.Uniform2uiv, gl.Uniform3uiv,
                                              gl.Uniform4uiv};
    if (uniform->scalar == GL_FLOAT)
        reals[index](uniform->location, 1, uniform->reals);
    else if (uniform->scalar == GL_INT)
        ints[index](uniform->location, 1, uniform->ints);
    else
        unsigneds[index](uniform->location, 1, uniform->unsigneds);
}

static void set_buffer(const Block *block) {
    if (block->size > 0)
        gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, block->binding, block->name, 0, block->size);
    else
        gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, block->binding, block->name);
}

static const char *const COPY_SHADER =
    "#version 310 es\n"
    "layout(local_size_x = 128) in;\n"
    "layout(std430, binding = 0) writeonly buffer Dst { uvec4 dst[]; };\n"
    "layout(std430, binding = 1) readonly buffer Src { uvec4 src[]; };\n"
    "void main() {\n"
    "    uint step = gl_NumWorkGroups.x * gl_WorkGroupSize.x;\n"
    "    for (uint i = gl_GlobalInvocationID.x; i < uint(dst.length()); i += step)\n"
    "        dst[i] = src[i];\n"
    "}\n";

// A GPU gives glCopyBufferSubData to another engine, and the change of engines would count as
// part of the next launch. So a shader copies.
static void copy_buffer(void *dst, void *src, size_t size, bool stamped) {
    enum { GROUP_BYTES = 128 * COPY_UNIT, MOST_GROUPS = 65535 };
    (void)stamped;
    static GLuint program;
    if (!program)
        program = gl.CreateShaderProgramv(GL_COMPUTE_SHADER, 1, &COPY_SHADER);
    current = NULL;
    gl.UseProgram(program);
    set_buffer(&(Block){0, ((Object *)dst)->name, (GLsizeiptr)size});
    set_buffer(&(Block){1, ((Object *)src)->name, (GLsizeiptr)size});
    const int64_t groups = assay_ceil_div((int64_t)size, GROUP_BYTES);
    gl.DispatchCompute((GLuint)assay_min(groups, MOST_GROUPS), 1, 1);
    gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

static void enqueue(void *handle, bool stamped) {
    (void)stamped; // one query spans all launches
    const Bound *bound = handle;
    if (current != bound) {
        current = bound;
        gl.UseProgram(bound->program);
        for (int i = 0; i < bound->buffer_count; i++)
            set_buffer(&bound->buffers[i]);
        for (int i = 0; i < bound->uniform_count; i++)
            set_uniform(&bound->uniforms[i]);
    }
    gl.DispatchCompute(bound->groups[0], bound->groups[1], bound->groups[2]);
    gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

static void finish(void) {
    gl.Finish();
    check_errors("the launch");
}

static void start_timer(void) {
    if (timer_query) {
        get_integer(GL_GPU_DISJOINT_EXT); // reading clears it
        gl.BeginQuery(GL_TIME_ELAPSED_EXT, timer_query);
    }
}

static int stop_timer(Stamp stamps[MAX_STAMPS]) {
    if (timer_query)
        gl.EndQuery(GL_TIME_ELAPSED_EXT);
    finish();
    if (!timer_query)
        return 0;
    GLuint64 elapsed = 0;
    get_query_result(timer_query, GL_QUERY_RESULT, &elapsed);
    stamps[0] = (Stamp){"dispatches", 0, (int64_t)elapsed};
    return get_integer(GL_GPU_DISJOINT_EXT) ? 0 : 1;
}

static char *load(void) {
    static const char *const EGL_NAMES[] = {EGL_FUNCTIONS(LIBRARY_NAME) NULL};
    static const char *const GL_NAMES[] = {GL_FUNCTIONS(LIBRARY_NAME) NULL};
    char *fault = library_load("libEGL.so.1", EGL_NAMES, &egl);
    return fault ? fault : library_load("libGLESv2.so.2", GL_NAMES, &gl);
}

static bool make_context(EGLDeviceEXT device) {
    static const EGLint VERSION[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1,
                                     EGL_NONE};
    static const EGLint WANTED[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_SURFACE_TYPE,
                                    EGL_PBUFFER_BIT, EGL_NONE};
    EGLDisplay display = egl.GetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    EGLConfig config;
    EGLint config_count = 0;
    if (!egl.Initialize(display, NULL, NULL) || !egl.BindAPI(EGL_OPENGL_ES_API) ||
        !egl.ChooseConfig(display, WANTED, &config, 1, &config_count) || config_count == 0)
        return false;
    EGLContext context = egl.CreateContext(display, config, EGL_NO_CONTEXT, VERSION);
    const bool made = context && egl.MakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    // A context that is current lives on until it is released.
    egl.DestroyContext(display, context);
    return made;
}

// Only a context knows its device's name.
static int list_devices(DeviceOffer offers[MAX_OFFERS]) {
    const PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)egl.GetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_OFFERS];
    EGLint device_count = 0;
    if (!query_devices || !query_devices(MAX_OFFERS, devices, &device_count))
        return 0;
    int count = 0;
    for (int i = 0; i < device_count; i++) {
        if (!make_context(devices[i]))
            continue;
        DeviceOffer *offer = &offers[count++];
        snprintf(offer->name, sizeof offer->name, "%s", gl.GetString(GL_RENDERER));
        offer->is_software = strstr(offer->name, "llvmpipe") || strstr(offer->name, "softpipe") ||
                             strstr(offer->name, "SwiftShader");
        offer->handle = devices[i];
        egl.MakeCurrent(egl.GetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    return count;
}

static const char *open_device(const DeviceOffer *offer, Device *device) {
    if (!make_context(offer->handle))
        return "EGL gives no ES 3.1 context for it";
    self = device;
    snprintf(device->vendor, sizeof device->vendor, "%s", gl.GetString(GL_VENDOR));
    snprintf(device->driver, sizeof device->driver, "%s", gl.GetString(GL_VERSION));
    GLint64 max_block = 0;
    gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &max_block);
    device->max_buffer = (size_t)max_block;
    device->info.is_gles = true;
    device->info.max_group = get_integer(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
    device->info.local_memory = get_integer(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE);
    if (strstr((const char *)gl.GetString(GL_EXTENSIONS), "GL_EXT_disjoint_timer_query")) {
        get_query_result =
            (PFNGLGETQUERYOBJECTUI64VEXTPROC)egl.GetProcAddress("glGetQueryObjectui64vEXT");
        gl.GenQueries(1, &timer_query);
    }
    if (strstr(offer->name, "llvmpipe")) {
        cut_loops = create_buffer(sizeof(GLuint));
        write_buffer(cut_loops, 0, &(GLuint){0}, sizeof(GLuint));
        gl.BindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, cut_loops->name);
    }
    static const DeviceCalls CALLS = {.create_buffer = create_buffer,
                                      .free_buffer = free_buffer,
                                      .write = write_buffer,
                                      .read = read_buffer,
                                      .copy = copy_buffer,
                                      .bind = bind,
                                      .unbind = unbind,
                                      .enqueue = enqueue,
                                      .finish = finish,
                                      .start_timer = start_timer,
                                      .stop_timer = stop_timer,
                                      .loops_were_cut = loops_were_cut};
    device->calls = &CALLS;
    return NULL;
}

ASSAY_ON_LOAD(register_runtime) {
    static const Runtime RUNTIME = {load, list_devices, open_device};
    device_register("GLES", &RUNTIME);
}
