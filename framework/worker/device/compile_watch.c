#include "worker/device/compile_watch.h"

#include "worker/notices.h"
#include "worker/threads.h"

#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

// A compiler can hang too, so its signs of life count for five minutes at most.
enum { TICK_US = 200000, MOST_TICKS = 1500 };

// It also keeps a notice from falling inside the reply.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_watching, had_child;
static int ticks; // since the watch began

static bool has_child(void) {
    siginfo_t child;
    return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
}

// Only a change in it matters. mallinfo2() would need glibc 2.33, and musl has neither.
static size_t heap_in_use(void) {
#if defined(__GLIBC__) || defined(__BIONIC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    return (size_t)mallinfo().uordblks;
#pragma GCC diagnostic pop
#else
    return 0;
#endif
}

static bool seems_to_compile(void) {
    static size_t heap;
    const size_t before = heap;
    heap = heap_in_use();
    return heap != before || (!had_child && has_child());
}

// Measuring the heap locks it, so work that is shorter than a tick is left alone.
static void *watch(void *unused) {
    for (;;) {
        usleep(TICK_US);
        pthread_mutex_lock(&lock);
        if (is_watching && ++ticks > 1 && ticks < MOST_TICKS && seems_to_compile())
            notice_send(&(Wire){.type = NOTICE_ALIVE});
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

void compile_watch_build(void) {
    static bool has_thread;
    if (!has_thread)
        pthread_detach(thread_start(watch, NULL, 1));
    has_thread = true;
    pthread_mutex_lock(&lock);
    is_watching = true;
    had_child = has_child();
    ticks = 0;
    pthread_mutex_unlock(&lock);
}

void compile_watch_launches(const Device *device) {
    // An emulator takes memory as it runs a kernel.
    if (!device->is_emulated)
        compile_watch_build();
}

void compile_watch_wait(const Device *device) {
    if (device->info.is_software)
        compile_watch_launches(device);
    else
        compile_watch_end();
}

void compile_watch_end(void) {
    pthread_mutex_lock(&lock);
    is_watching = false;
    pthread_mutex_unlock(&lock);
}
