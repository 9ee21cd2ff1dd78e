// Keeps a driver's compiling out of the time-out.
//
// A driver may compile when it is given a source, at the first launch, or at any later one, and no
// API says when. But a compiler takes and frees memory all the time, or else is a child process,
// and a kernel on a device can do neither. So those count as signs of life.
//
// A GPU's driver may also take memory as it waits for a kernel that hangs. So while the worker only
// waits, the signs count just on a software device, which puts off its compiling until then.
#ifndef ASSAY_WORKER_DEVICE_COMPILE_WATCH_H
#define ASSAY_WORKER_DEVICE_COMPILE_WATCH_H

#include "worker/device/device.h"

// One of these goes before calls to the driver, and compile_watch_end() after them.
void compile_watch_build(void);
void compile_watch_launches(const Device *device);
void compile_watch_wait(const Device *device);

void compile_watch_end(void);

#endif
