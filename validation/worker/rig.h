// A kernel with its tensors laid out in memory, ready to be loaded, run and judged.
#ifndef ASSAY_VALIDATION_RIG_H
#define ASSAY_VALIDATION_RIG_H

#include "validation/requests.h"
#include "validation/worker/compare.h"
#include "validation/worker/placement.h"
#include "worker/call.h"

typedef struct {
    Layout layout;
    int threads;
    bool in_place;

    // These change how the kernel is run, and not how it is prepared.
    bool repeats;            // it is called again, on outputs of which a few are spoiled
    bool soils_upper_halves; // see Rubbish
    bool soils_wide_vectors; //
    bool interrupts;         // see kernel_threads_interrupt()
    bool lingers;            // its outputs are watched for a while after it returns
} Setting;

#define REPEAT_CONTEXT "on a second call with the same inputs, after a few outputs were spoiled"

// What the memory that a kernel must not rely on is filled with.
typedef enum { POISON_NAN, POISON_LARGE, POISON_SMALL, POISON_ZERO } Poison;

typedef struct {
    Poison output, scratch, padding;
    Poison machine; // registers, the stack and the heap
} Poisons;

typedef struct {
    const Kernel *kernel;
    const Instance *instance;
    Device *device;
    Setting setting;
    Placement placements[ASSAY_MAX_TENSORS];
    AssayTensor tensors[ASSAY_MAX_TENSORS];
    int partner[ASSAY_MAX_TENSORS]; // the tensor that shares this one's memory, or -1
    Call *call;
    Poison machine_poison; // of the last load
    Phases phases;         // of the last load and run
} Rig;

// What one run did wrong.
typedef struct {
    Status status;
    char *message; // NULL if only values are wrong; to be freed
    int tensor;    // the first output with wrong values, or -1
    Trespass trespass;
    double bound_used;
    bool on_repeat; // the first of two calls passed
    bool is_late;   // it wrote after it had returned
} Outcome;

bool rig_can_run_in_place(const Kernel *kernel, const Instance *instance);

// Faults go to problem_report(), and show in the next outcome.
Rig *rig_create(const Kernel *kernel, const Instance *instance, Setting setting);
void rig_free(Rig *rig);

// Writes the inputs and the poison. The first load also prepares the kernel.
void rig_load(Rig *rig, const DataSet *set, Poisons poisons);

// Prepares the kernel, or prepares it again.
void rig_prepare(Rig *rig);

// Whether a call destroys what the next one needs: an input in place, or an output's `init`.
bool rig_consumes_tensor(const Rig *rig, int index);
bool rig_consumes_data(const Rig *rig);
void rig_restore_data(const Rig *rig, const DataSet *set);

// Gives a few inner elements of each output a plausible value that is far from the right one.
void rig_spoil_outputs(const Rig *rig, const DataSet *set, uint64_t seed);

void rig_download_outputs(const Rig *rig);

// Reports a problem if an input has changed.
void rig_check_inputs(const Rig *rig, const DataSet *set);

// Runs the kernel once, and checks everything but the outputs' values.
Outcome rig_run(Rig *rig, const DataSet *set);

// Compares the outputs as they are in host memory.
Outcome rig_compare(const Rig *rig, const DataSet *set);

// Loads, runs and compares. It computes the set's answers if they are still missing.
Outcome rig_try(Rig *rig, DataSet *set, Poisons poisons);

// Tells whether two runs gave the same outputs.
uint64_t rig_hash_outputs(const Rig *rig);

Tolerance kernel_tolerance(const Kernel *kernel, const Call *call); // `call` may be NULL
Tolerance rig_tolerance(const Rig *rig);
int poison_byte(Poison poison, AssayType type);

#endif
