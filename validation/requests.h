// What validation asks of a worker.
#ifndef ASSAY_VALIDATION_REQUESTS_H
#define ASSAY_VALIDATION_REQUESTS_H

#include "core/protocol.h"

enum {
    // Names the case that later requests are about.
    // operator, values, seed, whether to sample, then an index and a tensor for each of the user's
    // inputs, then -1, then a FixedInput for each tensor
    REQUEST_SELECT = FIRST_VALIDATION_REQUEST,
    REQUEST_CHECK,      // kernel, threads, Depth, part -> Verdict
    REQUEST_EXPORT,     // Export -> the number of a set of data, and the set; or NO_MORE_SETS
    REQUEST_IMPORT,     // what another worker exported
    REQUEST_SELF_CHECK, // -> Damages
    REQUEST_APPLY,      // kernel, threads -> Verdict, then each output if it passed
    REQUEST_RELEASE,    // lets go of the case -> the bytes that the worker has gained all the same
    REQUEST_GUARD,      // kernel, threads, whether at its end, a tensor or -1 -> Status
};

// Which trials a check makes. Each depth includes those before it.
typedef enum {
    DEPTH_NONE,
    DEPTH_ONE_RUN,   // random data, with gaps between rows
    DEPTH_BOUNDS,    // and with each tensor at the end of its memory
    DEPTH_SIZE,      // those that a case's size has a bearing on
    DEPTH_FULL,      // all
    DEPTH_INSISTENT, // and more tries of those that may pass by chance
} Depth;

// A worker could not hold all the sets of data of a large case. So its trials are made in parts,
// each with the few sets that they share, and every kernel goes through one part before the next
// begins.
enum {
    WHOLE_CHECK,
    FIRST_PART,
    RANDOM_PART, // the worker keeps its main set through the others, and timing needs no other
    PARTS_END = 25,
};

// Asks for the first set from `first_set` on that a check of this depth, or timing, needs.
typedef struct {
    int first_set;
    Depth depth;
    int part;
    bool for_timing;
    unsigned models; // a bit for each error model to compute the answers for
} Export;

enum { NO_MORE_SETS = -1 };

// Nanoseconds spent on what comes before and after a kernel's steady running.
typedef struct {
    int64_t build, prepare, upload, first_call, download;
} Phases;

// The texts are owned, and may be NULL. `errors` and `infos` hold one to a line.
typedef struct {
    Status status;
    char *errors, *infos;
    char *map; // a small picture of the wrong elements
    double bound_used;
    bool sampled;
    bool is_erratic;  // it failed in a way that may not show every time
    int64_t findings; // that a detector had to make in the ordinary data
    Phases phases;    // of the first trial

    // The runner sets these.
    int vector_bits; // with which it failed, if there were several
    bool
        is_unusable; // the fault is in the kernel's source or manifest, and not in what it computes
} Verdict;

void wire_verdict(Wire *wire, Verdict *verdict);
void verdict_free(Verdict *verdict);

typedef enum {
    DAMAGE_NONE, // which must not be caught
    DAMAGE_ONE_OFF,
    DAMAGE_SKIPPED_TAIL,
    DAMAGE_ONE_NAN,
    // These may be harmless in a tiny case, so they are judged over a suite.
    DAMAGE_ZEROS,
    DAMAGE_SHIFTED_ROW,
    DAMAGE_F16_ROUNDING,
    DAMAGE_COUNT
} Damage;

// A bit for each Damage that changed an output, and for each that the comparison caught.
typedef struct {
    unsigned applied, caught;
} Damages;

#endif
