#include "core/definition.h"

#include "core/base.h"
#include "core/expression.h"
#include "core/tensor.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

ASSAY_PRINTF(2) static void refuse(Plan *plan, const char *format, ...) {
    va_list args;
    va_start(args, format);
    if (!*plan->refusal)
        vsnprintf(plan->refusal, sizeof plan->refusal, format, args);
    va_end(args);
}

static double evaluate(const Scope *scope, const char *text, double if_absent, Plan *plan) {
    Number number = {if_absent};
    char *error = text ? expression_evaluate(text, scope, &number) : NULL;
    if (error)
        refuse(plan, "%s in '%s'", error, text);
    free(error);
    return number.value;
}

static void plan_tensor(const Scope *scope, const TensorRule *rule, int index, Plan *plan) {
    const char *name = scope->op->tensors[index].name;
    int sizes[MAX_DIMENSIONS];
    double elements = 1;
    for (int i = 0; i < MAX_DIMENSIONS; i++) {
        const double size = evaluate(scope, rule->shape[i], 1, plan);
        elements *= size;
        if (!(size >= 1 && size == floor(size)))
            refuse(plan, "in the shape of %s, '%s' is %g", name, rule->shape[i], size);
        if (elements > MAX_ELEMENTS)
            refuse(plan, "%s would have more than %d elements", name, MAX_ELEMENTS);
        sizes[i] = *plan->refusal ? 1 : (int)size;
    }
    if (rule->values && elements != (double)rule->value_count)
        refuse(plan, "%s would have %.0f elements, and it has %zu values", name, elements,
               rule->value_count);
    const int type =
        rule->type == TYPE_VARIES ? scope->values[rule->type_param].parts[0] : rule->type;
    AssayTensor *tensor = &plan->tensors[index];
    *tensor = assay_tensor((AssayType)type, (AssayShape){sizes[0], sizes[1], sizes[2], sizes[3]});
    tensor->constant = evaluate(scope, rule->constant, rule->values != NULL, plan) != 0;
}

bool definition_plan(const Definition *definition, const Value *values, Plan *plan) {
    const Scope scope = {&definition->op, values, plan->tensors};
    *plan->refusal = '\0';
    if (evaluate(&scope, definition->condition, 1, plan) == 0)
        refuse(plan, "the operator requires %s", definition->condition);
    for (int i = 0, count = operator_tensor_count(scope.op); i < count && !*plan->refusal; i++)
        plan_tensor(&scope, &definition->tensors[i], i, plan);
    plan->flops = *plan->refusal ? 0 : evaluate(&scope, definition->flops, 0, plan);
    if (!(plan->flops >= 0 && plan->flops < 0x1p62))
        refuse(plan, "its flops, '%s', are %g", definition->flops, plan->flops);
    return !*plan->refusal;
}

AssayOperator operator_for_drawing(const AssayOperator *op, int input) {
    AssayOperator drawing = *op;
    AssayParam *seed = &drawing.params[operator_param_count(op)];
    seed->name = "seed";
    seed->kind = ASSAY_INT;
    for (int i = 0; i < operator_tensor_count(op); i++) {
        drawing.tensors[i].role = i == input ? ASSAY_OUTPUT : ASSAY_INPUT;
        drawing.tensors[i].in_place = NULL;
    }
    return drawing;
}

static void wire_rule(Wire *wire, TensorRule *rule) {
    WIRE(wire, rule->type);
    WIRE(wire, rule->type_param);
    for (int i = 0; i < MAX_DIMENSIONS; i++)
        wire_text(wire, &rule->shape[i]);
    wire_text(wire, &rule->constant);
    WIRE(wire, rule->value_count);
    WIRE_ARRAY(wire, rule->values, rule->value_count);
    WIRE(wire, rule->tolerance.ulp);
    WIRE(wire, rule->tolerance.abs);
    WIRE(wire, rule->tolerance.rel);
    WIRE(wire, rule->tolerance.is_stated);
}

void wire_definition(Wire *wire, Definition *definition) {
    wire_operator(wire, &definition->op);
    for (int i = 0; i < operator_tensor_count(&definition->op); i++) {
        AssayDomain *domain = &definition->op.tensors[i].domain;
        double *const limits[] = {&domain->low, &domain->high, &domain->extreme, &domain->whole_low,
                                  &domain->whole_high};
        for (int j = 0; j < ASSAY_COUNT(limits); j++)
            WIRE(wire, *limits[j]);
        WIRE(wire, domain->always_drawn);
        WIRE(wire, domain->confined);
        wire_rule(wire, &definition->tensors[i]);
    }
    wire_text(wire, &definition->condition);
    wire_text(wire, &definition->flops);
    WIRE(wire, definition->is_amendment);
}
