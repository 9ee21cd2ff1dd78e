#include "worker/instance.h"

#include "core/base.h"
#include "core/tensor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void plan_tensor(Plan *plan, const AssayOperand *operand, AssayTensor *tensor) {
    const AssayShape shape = tensor->shape;
    if (shape.width == 0)
        return;
    if (shape.width < 0 || shape.height < 1 || shape.channels < 1 || shape.batches < 1)
        snprintf(plan->refusal, sizeof plan->refusal, "%s would be empty", operand->name);
    else if (shape_volume(shape) > MAX_ELEMENTS)
        snprintf(plan->refusal, sizeof plan->refusal,
                 "%s would have %.3g elements, and the limit is %d", operand->name,
                 shape_volume(shape), MAX_ELEMENTS);
    else if (!tensor->unread)
        plan->bytes += (double)assay_bytes(tensor);
    tensor_make_dense(tensor);
}

bool instance_define(Instance *instance, const AssayOperator *op, const Value *values) {
    instance->op = op;
    instance->tensor_count = operator_tensor_count(op);
    memmove(instance->values, values, (size_t)operator_param_count(op) * sizeof *values);
    void *args = allocate(1, op->size);
    params_store(op, values, args);
    const char *refusal = op->define(args);
    Plan *plan = &instance->plan;
    snprintf(plan->refusal, sizeof plan->refusal, "%s", refusal ? refusal : "");
    plan->bytes = 0;
    for (int i = 0; i < instance->tensor_count && !refusal; i++) {
        plan->tensors[i] = *args_tensor(op, args, i);
        plan_tensor(plan, &op->tensors[i], &plan->tensors[i]);
    }
    plan->flops = op->flops && !*plan->refusal ? op->flops(args) : 0;
    free(args);
    return !*plan->refusal;
}

void *instance_args(const Instance *instance, const AssayTensor *tensors) {
    const AssayOperator *op = instance->op;
    void *args = allocate(1, op->size);
    params_store(op, instance->values, args);
    op->define(args);
    for (int i = 0; i < instance->tensor_count; i++)
        *args_tensor(op, args, i) = tensors[i];
    return args;
}

bool instance_has(const Instance *instance, int tensor, AssayRole role) {
    return instance->op->tensors[tensor].role == role &&
           tensor_present(&instance->plan.tensors[tensor]);
}

int instance_counter(const Instance *instance, int tensor) {
    const char *name = instance->op->tensors[tensor].counter;
    return name ? operator_find_tensor(instance->op, name) : -1;
}

bool instance_has_plain_output(const Instance *instance, int tensor) {
    for (int i = 0; i < instance->tensor_count; i++)
        if (instance_counter(instance, i) == tensor)
            return false;
    return instance_has(instance, tensor, ASSAY_OUTPUT) && instance_counter(instance, tensor) < 0;
}

bool instance_has_list(const Instance *instance, int tensor) {
    return instance_has(instance, tensor, ASSAY_OUTPUT) && instance_counter(instance, tensor) >= 0;
}
