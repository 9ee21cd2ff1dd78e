#include "results/machine.h"

#include "results/record.h"

static const Field DEVICE_FIELDS[] = {
    {"name", MEMBER(DeviceFacts, name)},
    {"vendor", MEMBER(DeviceFacts, vendor)},
    {"driver", MEMBER(DeviceFacts, driver)},
    {"kind", MEMBER(DeviceFacts, kind)},
    {"unused_gpus", MEMBER(DeviceFacts, unused_gpus)},
    {0},
};
const Schema DEVICE_SCHEMA = {sizeof(DeviceFacts), DEVICE_FIELDS, .is_named = true};

static const Field BANDWIDTH_FIELDS[] = {
    {"bytes", MEMBER(Bandwidth, bytes)},
    {"gbps", MEMBER(Bandwidth, gbps)},
    {0},
};
static const Schema BANDWIDTH_SCHEMA = {sizeof(Bandwidth), BANDWIDTH_FIELDS};

static const Field LIMITS_FIELDS[] = {
    {"gflops", MEMBER(Limits, gflops)},
    {"bandwidth", LIST(Limits, bandwidth, BANDWIDTH_SCHEMA)},
    {0},
};
const Schema LIMITS_SCHEMA = {sizeof(Limits), LIMITS_FIELDS};

static const Field DEVICE_LIMITS_FIELDS[] = {
    {BARE, OBJECT(DeviceLimits, limits, LIMITS_SCHEMA)},
    {0},
};
static const Schema DEVICE_LIMITS_SCHEMA = {sizeof(DeviceLimits), DEVICE_LIMITS_FIELDS,
                                            .is_named = true};

static const Field BUILD_FIELDS[] = {
    {"fingerprint", MEMBER(KernelBuild, fingerprint)},
    {"sources", MEMBER(KernelBuild, sources)},
    {"compiler", MEMBER(KernelBuild, compiler)},
    {"flags", MEMBER(KernelBuild, flags)},
    {0},
};
const Schema BUILD_SCHEMA = {sizeof(KernelBuild), BUILD_FIELDS, .is_named = true};

static const Field MACHINE_FIELDS[] = {
    {"host", MEMBER(Machine, host)},
    {"system", MEMBER(Machine, system)},
    {"architecture", MEMBER(Machine, architecture)},
    {"cpu", MEMBER(Machine, cpu)},
    {"features", MEMBER(Machine, features)},
    {"vector_bits", MEMBER(Machine, vector_bits)},
    {"streaming_bits", MEMBER(Machine, streaming_bits)},
    {"cores", MEMBER(Machine, cores)},
    {"emulated", MEMBER(Machine, emulated)},
    {"compiler", MEMBER(Machine, compiler)},
    {"compiler_lacks", MEMBER(Machine, compiler_lacks)},
    {"libc", MEMBER(Machine, libc)},
    {"optimization", MEMBER(Machine, optimization)},
    {"sanitizer", MEMBER(Machine, sanitizer)},
    {"worker", MEMBER(Machine, worker)},
    {"fingerprint", MEMBER(Machine, fingerprint)},
    {"cpus", MEMBER(Machine, cpus)},
    {"devices", LIST(Machine, devices, DEVICE_SCHEMA)},
    {"kernels", LIST(Machine, kernels, BUILD_SCHEMA)},
    {"other_workers", LIST(Machine, other_workers, MACHINE_SCHEMA)},
    {"limits", LIST(Machine, limits, DEVICE_LIMITS_SCHEMA)},
    {0},
};
const Schema MACHINE_SCHEMA = {sizeof(Machine), MACHINE_FIELDS};

const DeviceFacts *machine_device(const Machine *machine, const char *backend) {
    for (int i = 0; machine && i < machine->devices.count; i++)
        if (text_equal(machine->devices.items[i].backend, backend))
            return &machine->devices.items[i];
    return NULL;
}

const KernelBuild *machine_kernel(const Machine *machine, const char *name) {
    for (int i = 0; machine && i < machine->kernels.count; i++)
        if (text_equal(machine->kernels.items[i].name, name))
            return &machine->kernels.items[i];
    return NULL;
}

const DeviceLimits *limits_find(LimitsList list, const char *device) {
    for (int i = 0; i < list.count; i++)
        if (text_equal(list.items[i].device, device))
            return &list.items[i];
    return NULL;
}
