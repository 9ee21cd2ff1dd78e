// A QEMU plug-in that counts each guest thread's instructions, and tells a worker that asks.
//
// Distributions ship no header for the interface. The few functions declared here have kept their
// form since QEMU 4.2; only the version number that QEMU demands has changed.
#include "config.h"
#include "worker/emulation.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

typedef uint64_t PluginId;
typedef struct Block Block;
typedef void OnSystemCall(PluginId id, unsigned cpu, int64_t number, uint64_t a1, uint64_t a2,
                          uint64_t a3, uint64_t a4, uint64_t a5, uint64_t a6, uint64_t a7,
                          uint64_t a8);
enum { TOUCHES_NO_REGISTERS };

size_t qemu_plugin_tb_n_insns(const Block *block);
void qemu_plugin_register_vcpu_tb_trans_cb(PluginId id, void (*callback)(PluginId, Block *));
void qemu_plugin_register_vcpu_tb_exec_cb(Block *block, void (*callback)(unsigned, void *),
                                          int flags, void *data);
void qemu_plugin_register_vcpu_syscall_cb(PluginId id, OnSystemCall *callback);
int qemu_plugin_install(PluginId id, const void *info, int argc, char **argv);

const int qemu_plugin_version = QEMU_PLUGIN_VERSION;

// A thread's counter outlives it. Each guest thread is a host thread with the same id.
typedef struct Counter {
    _Atomic int64_t instructions; // only its own thread writes it
    pid_t thread;
    struct Counter *older;
} Counter;

static _Atomic(Counter *) newest;
static _Thread_local Counter *own __attribute__((tls_model("initial-exec")));

static void add_own_counter(void) {
    own = calloc(1, sizeof *own);
    if (!own)
        abort();
    own->thread = gettid();
    while (!atomic_compare_exchange_weak(&newest, &own->older, own)) {
    }
}

static void on_block_run(unsigned cpu, void *length) {
    (void)cpu;
    if (!own)
        add_own_counter();
    atomic_store_explicit(&own->instructions, own->instructions + (intptr_t)length,
                          memory_order_relaxed);
}

static int64_t count_new_threads(void) {
    static const Counter *seen;
    const Counter *first = newest;
    int64_t sum = 0;
    for (const Counter *counter = first; counter && counter != seen; counter = counter->older)
        sum += counter->instructions;
    seen = first;
    return sum;
}

static int64_t count_thread(pid_t thread) {
    const Counter *counter = thread == CALLING_THREAD ? own : newest;
    while (thread != CALLING_THREAD && counter && counter->thread != thread)
        counter = counter->older;
    return counter ? counter->instructions : 0;
}

static void on_block_translated(PluginId id, Block *block) {
    (void)id;
    void *length = (void *)qemu_plugin_tb_n_insns(block); // NOLINT(performance-no-int-to-ptr)
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_block_run, TOUCHES_NO_REGISTERS, length);
}

#define UNUSED __attribute__((unused))

// The guest's descriptors are QEMU's own. If the write fails, the worker finds no count.
static void on_system_call(UNUSED PluginId id, UNUSED unsigned cpu, int64_t number,
                           uint64_t descriptor, uint64_t whose, UNUSED uint64_t a3,
                           UNUSED uint64_t a4, UNUSED uint64_t a5, UNUSED uint64_t a6,
                           UNUSED uint64_t a7, UNUSED uint64_t a8) {
    if (number != COUNTER_SYSTEM_CALL)
        return;
    const pid_t thread = (pid_t)whose;
    const int64_t count = thread == NEW_THREADS ? count_new_threads() : count_thread(thread);
    if (write((int)descriptor, &count, sizeof count) < 0)
        return;
}

int qemu_plugin_install(PluginId id, UNUSED const void *info, UNUSED int argc, UNUSED char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_block_translated);
    qemu_plugin_register_vcpu_syscall_cb(id, on_system_call);
    return 0;
}
