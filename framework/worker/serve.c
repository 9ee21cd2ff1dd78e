#include "worker/serve.h"

#include "config.h"
#include "core/base.h"
#include "core/c_library.h"
#include "worker/arch/arch.h"
#include "worker/bind.h"
#include "worker/cpu.h"
#include "worker/crash.h"
#include "worker/device/devices.h"
#include "worker/emulation.h"
#include "worker/instance.h"
#include "worker/loader.h"
#include "worker/notices.h"
#include "worker/registry.h"

#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { GRACE_SECONDS = 5 };

static int request_fd;

static char *handle_hello(Wire *request, Wire *reply) {
    const int version = wire_get_int(request);
    if (version != PROTOCOL_VERSION)
        return text_format("it speaks version %d of the worker protocol, and the runner speaks %d",
                           PROTOCOL_VERSION, version);
    device_choose(wire_get_text(request));
    wire_put_int(reply, PROTOCOL_VERSION);
    WIRE(reply, (uint64_t){worker_fingerprint()});
    return registry_take_refusal();
}

static char *handle_describe(Wire *request, Wire *reply) {
    (void)request;
    struct utsname system;
    uname(&system);
    const bool emulated = emulation_active();
    char *name = emulated ? text_copy("QEMU") : cpu_name();
    char *features = cpu_features();
    wire_put_fact(reply, "host", "%s", system.nodename);
    wire_put_fact(reply, "system", "%s %s", system.sysname, system.release);
    wire_put_fact(reply, "architecture", "%s", BUILD_ARCHITECTURE);
    wire_put_fact(reply, "cpu", "%s", name);
    wire_put_fact(reply, "features", "%s", features);
    if (assay_cpu_has("sve"))
        wire_put_fact(reply, "vector_bits", "%d", arch_scalable_vector_bits());
    if (assay_cpu_has("sme"))
        wire_put_fact(reply, "streaming_bits", "%d", arch_streaming_vector_bits(false));
    wire_put_fact(reply, "cores", "%d", cpu_count());
    wire_put_fact(reply, "emulated", "%s", emulated ? "yes" : "no");
    wire_put_fact(reply, "compiler", "%s", BUILD_COMPILER);
    if (*BUILD_LEAVES_OUT)
        wire_put_fact(reply, "compiler_lacks", "%s", BUILD_LEAVES_OUT);
    wire_put_fact(reply, "libc", "%s", C_LIBRARY);
    wire_put_fact(reply, "optimization", "%s", BUILD_OPTIMIZATION);
    wire_put_fact(reply, "sanitizer", "%s", BUILD_SANITIZER);
    wire_put_text(reply, NULL);
    free(features);
    free(name);
    registry_describe(reply);
    return NULL;
}

static char *handle_probe(Wire *request, Wire *reply) {
    device_probe(wire_get_text(request), reply);
    return NULL;
}

static char *handle_plan(Wire *request, Wire *reply) {
    const AssayOperator *op = registry_operator(wire_get_text(request));
    if (!op)
        return text_copy("it does not hold that operator");
    for (int left = wire_get_int(request); left > 0; left--) {
        Value values[ASSAY_MAX_PARAMS];
        wire_values(request, op, values);
        Instance instance;
        instance_define(&instance, op, values);
        wire_plan(reply, op, &instance.plan);
    }
    return NULL;
}

static const Handler OWN_HANDLERS[] = {
    {REQUEST_HELLO, handle_hello},
    {REQUEST_LOAD_PLUGIN, handle_load_plugin},
    {REQUEST_BIND, handle_bind},
    {REQUEST_DESCRIBE, handle_describe},
    {REQUEST_PROBE, handle_probe},
    {REQUEST_PLAN, handle_plan},
    {0},
};

static const Handler *find_handler(const Handler *list, int type) {
    while (list->handle && list->type != type)
        list++;
    return list->handle ? list : NULL;
}

// A kernel that hangs must not keep the worker alive after its runner has gone.
static void *watch_runner(void *unused) {
    struct pollfd input = {.fd = request_fd, .events = POLLRDHUP};
    while (poll(&input, 1, -1) <= 0) {
    }
    sleep(GRACE_SECONDS);
    _exit(EXIT_CASE_FAILED);
    return unused;
}

// A set of data may take hundreds of megabytes, and most messages take a few bytes.
static void free_if_large(Wire *message) {
    enum { MOST_KEPT_BYTES = 4 << 20 };
    if (message->capacity > MOST_KEPT_BYTES)
        wire_free(message);
}

void serve(int input, int output, const Handler *const *lists) {
    request_fd = input;
    // So --vector-bits sets both lengths, on a QEMU with or without an option for SME.
    arch_streaming_vector_bits(emulation_active());
    crash_handlers_install();
    arch_request_registers();
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, watch_runner, NULL) == 0)
        pthread_detach(watcher);
    Wire request = {0};
    Wire reply = {0};
    while (wire_receive(&request, input, 0) == WIRE_DONE) {
        notices_begin_request(output);
        const Handler *handler = find_handler(OWN_HANDLERS, request.type);
        for (int i = 0; !handler && lists[i]; i++)
            handler = find_handler(lists[i], request.type);
        wire_begin(&reply, REPLY_DONE);
        char *refusal = handler ? handler->handle(&request, &reply)
                                : text_format("it does not know request %d", request.type);
        if (refusal) {
            wire_begin(&reply, REPLY_REFUSED);
            wire_put_text(&reply, refusal);
            free(refusal);
        }
        crash_set_context(NULL);
        wire_send(&reply, output, 0);
        free_if_large(&request);
        free_if_large(&reply);
    }
    wire_free(&request);
    wire_free(&reply);
}
