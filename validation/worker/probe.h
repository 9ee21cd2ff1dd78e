// Runs an operator's reference with something disturbed, to see how its results respond.
#ifndef ASSAY_VALIDATION_WORKER_PROBE_H
#define ASSAY_VALIDATION_WORKER_PROBE_H

#include "validation/worker/own_operator.h"
#include "validation/worker/testbed.h"

typedef enum { ROUND_TO_NEAREST, ROUND_UP, ROUND_DOWN } Rounding;

typedef struct {
    uint64_t seed;     // of the pattern in which things move
    double step;       // each input moves by a quarter to the whole of this share of itself
    bool moves_others; // and so do the real parameters, and the results of exp() and the like
    Rounding rounding;
    double held_back; // the share of each move that is left out
} Disturbance;

typedef struct {
    Instance instance; // with the parameters moved
    const Instance *original;
    const DataSet *set;
    DataSet *moved;
    Testbed *testbed;
    Noise *noise;  // NULL unless the reference is the narrowed one
    bool is_exact; // no operation of the last run had to round
} Probe;

Probe *probe_create(const OwnFunction *function, const Instance *instance, const DataSet *set);
void probe_free(Probe *probe);

// Returns the dense tensors, whose outputs hold the results until the next run.
const AssayTensor *probe_run(Probe *probe, Disturbance disturbance);

// A step that moves the case's inputs by several of their ulps. Whole inputs, which may be indices,
// move only if there is no real one.
double probe_step(const Instance *instance);
#define FINE_STEP 0x1p-16 // for inputs of F32

#endif
