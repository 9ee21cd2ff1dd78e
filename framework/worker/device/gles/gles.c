// The OpenGL ES 3.1 runtime, on an EGL device with no window.
#include "worker/device/devices.h"

#include "worker/device/gles/build.h"
#include "worker/device/gles/launches.h"
#include "worker/device/gles/textures.h"

#include <stdio.h>
#include <string.h>

static EglFunctions egl;
static GLuint timer_query;
static PFNGLGETQUERYOBJECTUI64VEXTPROC get_query_result;

static void finish(void) {
    gl.Finish();
    gles_check_errors("the launch");
}

static void start_timer(void) {
    if (timer_query) {
        gles_get_integer(GL_GPU_DISJOINT_EXT); // reading clears it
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
    return gles_get_integer(GL_GPU_DISJOINT_EXT) ? 0 : 1;
}

static char *load(void) {
    static const char *const EGL_NAMES[] = {EGL_FUNCTIONS(LIBRARY_NAME) NULL};
    static const char *const GL_NAMES[] = {GL_FUNCTIONS(LIBRARY_NAME) NULL};
    char *fault = library_load("libEGL.so.1 libEGL.so", EGL_NAMES, &egl);
    return fault ? fault : library_load("libGLESv2.so.2 libGLESv3.so", GL_NAMES, &gl);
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
    gles_device = device;
    snprintf(device->vendor, sizeof device->vendor, "%s", gl.GetString(GL_VENDOR));
    snprintf(device->driver, sizeof device->driver, "%s", gl.GetString(GL_VERSION));
    GLint64 max_block = 0;
    gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &max_block);
    device->max_buffer = (size_t)max_block;
    device->info.is_gles = true;
    device->info.max_group = gles_get_integer(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
    device->info.local_memory = gles_get_integer(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE);
    device->extensions = text_copy((const char *)gl.GetString(GL_EXTENSIONS));
    if (find_word(device->extensions, "GL_EXT_disjoint_timer_query") >= 0) {
        get_query_result =
            (PFNGLGETQUERYOBJECTUI64VEXTPROC)egl.GetProcAddress("glGetQueryObjectui64vEXT");
        gl.GenQueries(1, &timer_query);
    }
    if (strstr(offer->name, "llvmpipe"))
        gles_probe_loops();
    static const DeviceCalls CALLS = {.create_buffer = gles_create_buffer,
                                      .free_buffer = gles_free_buffer,
                                      .write = gles_write_buffer,
                                      .read = gles_read_buffer,
                                      .copy = gles_copy_buffer,
                                      .bind = gles_bind,
                                      .unbind = gles_unbind,
                                      .enqueue = gles_enqueue,
                                      .finish = finish,
                                      .start_timer = start_timer,
                                      .stop_timer = stop_timer,
                                      .create_image = gles_create_image,
                                      .free_image = gles_free_image,
                                      .copy_image = gles_copy_image,
                                      .loops_were_cut = gles_loops_were_cut};
    device->calls = &CALLS;
    return NULL;
}

ASSAY_ON_LOAD(register_runtime) {
    static const Runtime RUNTIME = {load, list_devices, open_device};
    device_register("GLES", &RUNTIME);
}
