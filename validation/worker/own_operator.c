#include "validation/worker/own_operator.h"

#include "core/base.h"
#include "validation/worker/own_calls.h"
#include "worker/bind.h"
#include "worker/registry.h"

#include <stdlib.h>

// The `args` of every such operator.
typedef struct {
    const OwnOperator *own;
    Value values[ASSAY_MAX_PARAMS];
    Plan plan;
} OwnArgs;

static OwnOperator **operators;
static int operator_count;

static OwnOperator *find(const AssayOperator *op) {
    for (int i = 0; i < operator_count; i++)
        if (operators[i]->op == op)
            return operators[i];
    return NULL;
}

const OwnOperator *own_operator_of(const AssayOperator *op) {
    return find(op);
}

static const char *define(void *base) {
    OwnArgs *args = base;
    return definition_plan(&args->own->definition, args->values, &args->plan) ? NULL
                                                                              : args->plan.refusal;
}

static double flops(const void *base) {
    return ((const OwnArgs *)base)->plan.flops;
}

static void draw(const void *base, const AssayTensor *input, AssayRandom *random) {
    const OwnArgs *args = base;
    const int index = (int)(input - args->plan.tensors);
    const TensorRule *rule = &args->own->definition.tensors[index];
    for (size_t i = 0; i < rule->value_count; i++)
        assay_store(input->type, input->data, (ptrdiff_t)i, rule->values[i]);
    if (args->own->functions[index].origin)
        own_call_draw(args->own, args->values, args->plan.tensors, index,
                      (int)(hash_bytes(random->state, &index, sizeof index) >> 33));
}

static void register_new(OwnOperator *own) {
    AssayOperator *op = &own->definition.op;
    // The places past the last parameter are set too, for a `draw`'s seed.
    for (int i = 0; i < ASSAY_MAX_PARAMS; i++)
        op->params[i].offset = offsetof(OwnArgs, values) + (size_t)i * sizeof(Value) +
                               (op->params[i].kind == ASSAY_REAL ? offsetof(Value, real) : 0);
    for (int i = 0; i < operator_tensor_count(op); i++)
        op->tensors[i].offset = offsetof(OwnArgs, plan.tensors) + (size_t)i * sizeof(AssayTensor);
    op->size = sizeof(OwnArgs);
    op->initial_args = duplicate(&(OwnArgs){own}, sizeof(OwnArgs));
    op->define = define;
    op->flops = flops;
    op->draw = draw;
    registry_end_bundled();
    registry_add_operator(op);
}

char *handle_define(Wire *request, Wire *reply) {
    (void)reply;
    // The definition's texts point into the message, so it is kept behind the operator.
    OwnOperator *own = allocate(1, sizeof *own + request->size);
    Wire kept = *request;
    kept.bytes = memcpy(own + 1, request->bytes, request->size);
    wire_definition(&kept, &own->definition);
    APPEND(operators, operator_count, own);
    if (!own->definition.is_amendment)
        register_new(own);
    own->op = registry_operator(own->definition.op.name);
    return registry_take_refusal();
}

char *handle_define_function(Wire *request, Wire *reply) {
    (void)reply;
    OwnOperator *own = find(registry_operator(wire_get_text(request)));
    const int which = wire_get_int(request);
    if (!own || which < 0 || which >= FUNCTION_COUNT)
        return text_copy("it does not hold that operator");
    OwnFunction *function = &own->functions[which];
    function->origin = text_copy(wire_get_text(request));
    char *refusal = bind_kernel(request, &function->kernel);
    if (!refusal && which == FUNCTION_REFERENCE && !own->definition.is_amendment)
        registry_add_kernel(&function->kernel);
    return refusal ? refusal : registry_take_refusal();
}
