// A machine with a GPU that only one kind of EGL display reaches. Mesa's surfaceless display stands
// in for it, under another name.
//   MOCK_NODES, MOCK_FORBIDDEN   the GPU's files under /dev, and those that may not be opened
//   MOCK_TRAITS   "gbm": it is reached through GBM on a card, and has no pbuffers
//                 "default": it is the default display, and a context needs a surface
//                 "no_devices": EGL lists no devices, so not llvmpipe either
//                 "no_platforms": EGL has no eglGetPlatformDisplayEXT()
#undef _FORTIFY_SOURCE // which would define open()
#include "mock.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <unistd.h>

void *gbm_create_device(int descriptor);
void gbm_device_destroy(void *device);

static int card = -1; // its address is the GBM device

static bool has_trait(const char *trait) {
    return is_ordered("MOCK_TRAITS", trait);
}

static int fail_with(int error) {
    errno = error;
    return -1;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int access(const char *path, int mode) {
    if (is_ordered("MOCK_FORBIDDEN", path) && mode != F_OK)
        return fail_with(EACCES);
    if (is_ordered("MOCK_NODES", path))
        return 0;
    return strncmp(path, "/dev/", 5) == 0 ? fail_with(ENOENT) : REAL(access)(path, mode);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    if (is_ordered("MOCK_FORBIDDEN", path))
        return fail_with(EACCES);
    if (!is_ordered("MOCK_NODES", path))
        return REAL(open)(path, flags, mode);
    const int descriptor = REAL(open)("/dev/null", flags);
    card = strstr(path, "card") ? descriptor : card;
    return descriptor;
}

// The worker is built with 64-bit offsets, which gives open() this name.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int open64(const char *path, int flags, ...) __attribute__((alias("open")));

void *gbm_create_device(int descriptor) {
    return descriptor == card ? &card : NULL;
}

void gbm_device_destroy(void *device) {
    (void)device;
}

static EGLDisplay gpu(void) {
    return eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
}

EGLDisplay eglGetDisplay(EGLNativeDisplayType display_id) {
    const bool is_gbm = (void *)display_id == &card;
    return has_trait(is_gbm ? "gbm" : "default") ? gpu() : EGL_NO_DISPLAY;
}

static EGLDisplay get_platform_display(EGLenum platform, void *native, const EGLint *attributes) {
    (void)attributes;
    if (platform == EGL_PLATFORM_GBM_KHR)
        return native == &card && has_trait("gbm") ? gpu() : EGL_NO_DISPLAY;
    return eglGetPlatformDisplay(platform, native, NULL);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname) {
    if (strcmp(procname, "eglQueryDevicesEXT") == 0 && has_trait("no_devices"))
        return NULL;
    if (strcmp(procname, "eglGetPlatformDisplayEXT") == 0)
        return has_trait("no_platforms") ? NULL : (void (*)(void))get_platform_display;
    return REAL(eglGetProcAddress)(procname);
}

EGLBoolean eglChooseConfig(EGLDisplay dpy, const EGLint *attrib_list, EGLConfig *configs,
                           EGLint config_size, EGLint *num_config) {
    const EGLBoolean is_sound =
        REAL(eglChooseConfig)(dpy, attrib_list, configs, config_size, num_config);
    for (const EGLint *pair = attrib_list; *pair != EGL_NONE; pair += 2)
        if (dpy == gpu() && has_trait("gbm") && *pair == EGL_SURFACE_TYPE &&
            pair[1] & EGL_PBUFFER_BIT)
            *num_config = 0;
    return is_sound;
}

EGLBoolean eglMakeCurrent(EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx) {
    if (dpy == gpu() && has_trait("default") && ctx && !draw)
        return EGL_FALSE;
    return REAL(eglMakeCurrent)(dpy, draw, read, ctx);
}

const GLubyte *glGetString(GLenum name) {
    if (name == GL_RENDERER && eglGetCurrentDisplay() == gpu())
        return (const GLubyte *)"Mock GPU";
    return REAL(glGetString)(name);
}
