// A manifest's kernel, as the runner hands it to a worker. Expressions stay text until there is a
// case to evaluate them on.
#ifndef ASSAY_CORE_BINDING_H
#define ASSAY_CORE_BINDING_H

#include "core/expression.h"
#include "core/fixed_values.h"
#include "core/image_request.h"
#include "core/protocol.h"

#include <assay/gpu.h>

enum { MAX_DEFINES = 64, MAX_PARTS = 3, MAX_BOUND_STEPS = 64, MAX_MEMORIES = 16 };

// A call on a CPU has at most ASSAY_MAX_ARGS.
enum { MAX_LAUNCH_ARGS = 64 };

typedef enum {
    PASS_TENSOR,
    PASS_CONVERTED, // a dense copy of the tensor in another type
    PASS_IMAGE,     // of a tensor, of such a copy, or of memory
    PASS_SAMPLER,
    PASS_NULL,
    PASS_LOCAL,
    PASS_NUMBERS,
    PASS_MEMORY, // one of the binding's `memories`
    PASS_STREAM, // the device's queue, for host code
} Passing;

// A C type that an expression can be cast to, or a tensor converted to.
typedef struct {
    const char *name;
    AssayNumberKind kind;
    int size;
    int tensor_type; // an AssayType, or -1
} Cast;

// The list ends with a NULL name.
extern const Cast CASTS[];

// An index in CASTS by a name in any letter case, or -1.
int cast_named(const char *name);

// A shader's binding counts on through Vulkan's descriptor sets.
enum { MAX_BINDING = 255, MAX_SET = 31, BINDINGS_IN_A_SET = 1024 };

// Where an argument of a Vulkan shader goes.
typedef enum { TO_DESCRIPTOR, TO_PUSH_CONSTANT, TO_SPECIALISATION } ArgDestination;

typedef struct {
    Passing passing;
    int tensor, memory; // or -1
    int cast;           // an index in CASTS, or -1

    // An expression, or an image's sizes. A list of expressions is one text, as in "{a;{b;c}}".
    const char *parts[MAX_PARTS];
    ImageRequest image;
    Sampler sampler;
    ArgDestination destination;
    int binding;         // as in AssayArg, or one more than a specialisation constant's id
    const char *uniform; // or its name in a step that is C
    const char *origin;  // "file:line: key", for messages
} BoundArg;

// What `keep` or `scratch` names.
typedef struct {
    const char *name;
    const char *bytes; // an expression on a device, and C on a CPU
    bool is_scratch;
    const char *origin;
} BoundMemory;

typedef enum {
    STEP_RUN,
    STEP_PREPARE,
    STEP_SIZE, // on a CPU, a function that returns a memory's bytes; one for each, in their order
} StepRole;

// One call of a function, or one launch on a device.
typedef struct {
    StepRole role;
    const char *entry;
    BoundArg args[MAX_LAUNCH_ARGS];
    int arg_count;

    // Of a launch. A CPU's code travels as a shared object, after the binding.
    const char *global[3], *local[3], *shared;
    Define defines[MAX_DEFINES]; // its own, and the kernel's
    int define_count;
    const char *source, *file_name, *flags;
    const void *binary; // compiled code with a NUL after it, which takes the place of the source
    size_t binary_size;

    // Where the manifest gives these, for messages.
    const char *entry_origin, *args_origin, *uniforms_origin, *global_origin, *local_origin,
        *shared_origin, *push_origin;
} BoundStep;

typedef struct {
    AssayKernel row;
    unsigned fixed[ASSAY_MAX_TENSORS];
    const char *c_types[ASSAY_MAX_TENSORS]; // of the elements that its C was compiled for; or NULL
    double tolerance_abs, tolerance_rel;
    Define defines[MAX_DEFINES];
    BoundMemory memories[MAX_MEMORIES];
    BoundStep *steps; // those of one role are taken in order
    int define_count, memory_count, step_count;
    const char *tuning;        // which the defines already follow; or NULL
    const FixedValues *values; // or NULL; a worker gets them with each case, and not here
} Binding;

// The parts of a tensor's layout that a kernel is not told, and that must therefore be the plain
// ones.
enum { FIXED_STRIDE = 1, FIXED_PLANE_STRIDE = 2, FIXED_BATCH_STRIDE = 4, FIXED_OFFSET = 8 };
enum { FIXED_DENSE = FIXED_STRIDE | FIXED_PLANE_STRIDE | FIXED_BATCH_STRIDE };

// Otherwise its steps are calls of compiled code.
static inline bool binding_has_launches(const Binding *binding) {
    return binding->steps->source != NULL;
}

// Whether it has any `keep`.
bool binding_keeps_memory(const Binding *binding);

// Reading allocates the steps, which the caller frees.
void wire_binding(Wire *wire, Binding *binding);

#endif
