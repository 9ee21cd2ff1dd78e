// A QEMU plug-in that counts each guest thread's instructions, and tells a worker that asks.
//
// Distributions ship no header for the interface. The few functions declared here have kept their
// form since QEMU 4.2; only the version number that QEMU demands has changed.
#include "config.h"
#include "worker/emulation.h"

#include <stddef.h>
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

static _Thread_local int64_t instructions __attribute__((tls_model("initial-exec")));

static void on_block_run(unsigned cpu, void *length) {
    (void)cpu;
    instructions += (intptr_t)length;
}

static void on_block_translated(PluginId id, Block *block) {
    (void)id;
    void *length = (void *)qemu_plugin_tb_n_insns(block); // NOLINT(performance-no-int-to-ptr)
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_block_run, TOUCHES_NO_REGISTERS, length);
}

#define UNUSED __attribute__((unused))

// The guest's descriptors are QEMU's own. If the write fails, the worker finds no count.
static void on_system_call(UNUSED PluginId id, UNUSED unsigned cpu, int64_t number,
                           uint64_t descriptor, UNUSED uint64_t a2, UNUSED uint64_t a3,
                           UNUSED uint64_t a4, UNUSED uint64_t a5, UNUSED uint64_t a6,
                           UNUSED uint64_t a7, UNUSED uint64_t a8) {
    if (number == COUNTER_SYSTEM_CALL &&
        write((int)descriptor, &instructions, sizeof instructions) < 0)
        return;
}

int qemu_plugin_install(PluginId id, UNUSED const void *info, UNUSED int argc, UNUSED char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_block_translated);
    qemu_plugin_register_vcpu_syscall_cb(id, on_system_call);
    return 0;
}
