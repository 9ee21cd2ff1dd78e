// The messages between a runner and a worker. A header's type chooses what its message holds.
#include "core/base.h"
#include "core/binding.h"
#include "results/record.h"
#include "runner/workers/hosts.h"
#include "tests/fuzz/targets.h"
#include "validation/requests.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { OPERATOR, BINDING, TENSOR, VERDICT, FACTS, KIND_COUNT };

static void read_operator_and_plan(Wire *wire) {
    AssayOperator op = {0};
    wire_operator(wire, &op);
    Value values[ASSAY_MAX_PARAMS];
    for (int i = 0; i < operator_param_count(&op); i++)
        value_preset(&op.params[i], &values[i]);
    wire_values(wire, &op, values);
    Plan plan;
    wire_plan(wire, &op, &plan);
}

static void read_message(Wire *wire) {
    AssayTensor tensor = {0};
    Verdict verdict = {0};
    Machine machine = {0};
    switch ((unsigned)wire->type % KIND_COUNT) {
    case OPERATOR:
        read_operator_and_plan(wire);
        break;
    case BINDING:
        wire_binding(wire, &(Binding){0});
        break;
    case TENSOR:
        wire_tensor(wire, &tensor);
        break;
    case VERDICT:
        wire_verdict(wire, &verdict);
        break;
    default:
        read_facts(wire, &MACHINE_SCHEMA, &machine);
    }
    free(tensor.data);
    verdict_free(&verdict);
    record_clear(&MACHINE_SCHEMA, &machine);
}

void fuzz_messages(const char *bytes, size_t size) {
    static Wire wire;
    wire_free(&wire);
    const int file = open(save_as("message", bytes, size), O_RDONLY | O_CLOEXEC);
    if (wire_receive(&wire, file, 0) == WIRE_DONE)
        read_message(&wire);
    close(file);
}
