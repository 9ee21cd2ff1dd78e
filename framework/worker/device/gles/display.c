#include "worker/device/gles/display.h"

#include "worker/device/gles/context.h"
#include "worker/device/gpu_nodes.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// With a surface type of 0, any will do.
static EGLConfig choose_config(EGLDisplay display, EGLint surface_type) {
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_SURFACE_TYPE,
                             surface_type, EGL_NONE};
    EGLConfig config = NULL;
    EGLint count = 0;
    return egl.ChooseConfig(display, wanted, &config, 1, &count) && count > 0 ? config : NULL;
}

static bool make_current(EGLDisplay display, bool on_pbuffer) {
    static const EGLint VERSION[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1,
                                     EGL_NONE};
    static const EGLint ONE_PIXEL[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
    EGLConfig config = choose_config(display, on_pbuffer ? EGL_PBUFFER_BIT : 0);
    EGLContext context =
        config ? egl.CreateContext(display, config, EGL_NO_CONTEXT, VERSION) : NULL;
    if (!context)
        return false;
    EGLSurface surface = on_pbuffer ? egl.CreatePbufferSurface(display, config, ONE_PIXEL) : NULL;
    const bool is_made = egl.MakeCurrent(display, surface, surface, context);
    // What is current lives on until it is released.
    egl.DestroyContext(display, context);
    if (surface)
        egl.DestroySurface(display, surface);
    return is_made;
}

// Arm's driver has no pbuffers under GBM, and some of Android's make no context current without a
// surface.
bool gles_make_context(void *display) {
    return display && egl.Initialize(display, NULL, NULL) && egl.BindAPI(EGL_OPENGL_ES_API) &&
           (make_current(display, false) || make_current(display, true));
}

typedef struct {
    DeviceOffer *all;
    int count;
    bool has_gpu;
} Offers;

static bool is_software(const char *renderer) {
    return strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe") ||
           strstr(renderer, "SwiftShader");
}

// Only a context knows its device's name. Every way leads to the same software renderer, so that is
// offered once.
static bool offer_display(Offers *offers, EGLDisplay display, bool may_repeat) {
    if (offers->count == MAX_OFFERS || !gles_make_context(display))
        return false;
    DeviceOffer offer = {.handle = display};
    snprintf(offer.name, sizeof offer.name, "%s", gl.GetString(GL_RENDERER));
    offer.is_software = is_software(offer.name);
    egl.MakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (offer.is_software && offers->count > 0 && !may_repeat)
        return false;
    offers->all[offers->count++] = offer;
    offers->has_gpu |= !offer.is_software;
    return true;
}

// EGL 1.4, which Arm's driver and Android may have, knows platforms only as an extension.
static EGLDisplay platform_display(EGLenum platform, void *native) {
    const PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)egl.GetProcAddress("eglGetPlatformDisplayEXT");
    return get_display ? get_display(platform, native, NULL) : EGL_NO_DISPLAY;
}

static void offer_egl_devices(Offers *offers) {
    const PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)egl.GetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_OFFERS];
    EGLint count = 0;
    if (query_devices && query_devices(MAX_OFFERS, devices, &count))
        for (int i = 0; i < count; i++)
            offer_display(offers, platform_display(EGL_PLATFORM_DEVICE_EXT, devices[i]), true);
}

typedef struct {
    void *(*create_device)(int descriptor);
    void (*destroy_device)(void *device);
} GbmFunctions;

// The node stays open if it is offered.
static void offer_gbm_node(Offers *offers, const GbmFunctions *gbm, const char *path) {
    const int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return;
    void *device = gbm->create_device(descriptor);
    if (device) {
        EGLDisplay display = platform_display(EGL_PLATFORM_GBM_KHR, device);
        if (!display)
            display = egl.GetDisplay((EGLNativeDisplayType)device);
        if (offer_display(offers, display, false))
            return;
        if (display)
            egl.Terminate(display);
        gbm->destroy_device(device);
    }
    close(descriptor);
}

// Arm's driver reaches its GPU through the node of any display controller, which may be a card.
static void offer_gbm_nodes(Offers *offers) {
    static const char *const NAMES[] = {"gbm_create_device", "gbm_device_destroy", NULL};
    const GpuNodes nodes = gpu_nodes_of_drm();
    GbmFunctions gbm;
    char *fault = nodes.count > 0 ? library_load("libgbm.so.1", NAMES, &gbm) : NULL;
    for (int i = 0; i < nodes.count && !fault && !offers->has_gpu; i++)
        offer_gbm_node(offers, &gbm, nodes.paths[i]);
    free(fault);
}

int gles_list_displays(DeviceOffer offers[MAX_OFFERS]) {
    Offers found = {offers};
    offer_egl_devices(&found);
    if (!found.has_gpu)
        offer_gbm_nodes(&found);
    if (!found.has_gpu)
        offer_display(&found, egl.GetDisplay(EGL_DEFAULT_DISPLAY), false);
    return found.count;
}
