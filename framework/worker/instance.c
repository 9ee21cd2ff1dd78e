#include "worker/instance.h"

#include "core/base.h"
#include "core/tensor.h"
#include "worker/call.h"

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

void reference_run(const AssayOperator *op, const void *args, void (*pulse)(void)) {
    if (op->reference) {
        op->reference(args);
        return;
    }
    for (int i = 0, count = operator_tensor_count(op); i < count; i++) {
        const AssayTensor *output = args_tensor(op, args, i);
        if (op->tensors[i].role != ASSAY_OUTPUT || !tensor_present(output))
            continue;
        for (int row = 0; row < assay_rows(output->shape); row++) {
            AssayPoint at = assay_row_start(output->shape, row);
            for (; at.x < output->shape.width; at.x++)
                assay_set(output, at, op->element(args, i, at));
            if (pulse && row % 16 == 15)
                pulse();
        }
    }
}

void reference_kernel(const AssayCall *call) {
    reference_run(call_of(call)->instance->op, call->args, NULL);
}
