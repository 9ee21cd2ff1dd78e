// Half of the cases are drawn afresh. The others are changes to a case that once gave a tensor a
// size of a new magnitude, so they reach what few independent draws would.
#include "tools/assay/forms/probes.h"

#include "core/base.h"
#include "validation/runner/fuzz.h"

#include <stdlib.h>

enum { BATCH = 128, ENOUGH = 4096, MOST_BATCHES = 256, MOST_DOUBLINGS = 8 };

typedef struct {
    const Operator *op;
    Probes probes;
    AssayRandom random;
    uint64_t magnitudes[ASSAY_MAX_TENSORS][4]; // a bit for each number of digits that has been seen
    Subset pioneers;                           // the cases that first set those bits
} Exploration;

static int pick(Exploration *exploration, int count) {
    return (int)assay_random_int(&exploration->random, 0, count - 1);
}

// Small sizes would not tell ceildiv(N, 1024) from 1. Shapes that must agree in a part can grow
// only `together`.
static void enlarge(Exploration *exploration, int index, bool together, Value *values) {
    const AssayOperator *op = &exploration->op->op;
    const int part = pick(exploration, param_part_count(op->params[index].kind));
    const int old = values[index].parts[part];
    const int factor = 2 << pick(exploration, MOST_DOUBLINGS);
    const double larger = (double)old * factor + pick(exploration, 2) * pick(exploration, factor);
    for (int i = 0; i < operator_param_count(op); i++) {
        const AssayParam *param = &op->params[i];
        double least;
        double most;
        param_range(param, &least, &most);
        if ((i == index || together) && param->kind == op->params[index].kind &&
            param->kind != ASSAY_REAL && !param_has_choices(param) &&
            values[i].parts[part] == old && larger >= least && larger <= most)
            values[i].parts[part] = (int)larger;
    }
}

static void draw(Exploration *exploration, Value *values) {
    const AssayOperator *op = &exploration->op->op;
    const int count = operator_param_count(op);
    const Subset pioneers = exploration->pioneers;
    fuzz_draw(exploration->op, &exploration->random, values);
    if (count == 0 || pioneers.count == 0 || pick(exploration, 2))
        return;
    memcpy(values,
           exploration->probes.cases[pioneers.items[pick(exploration, pioneers.count)]].values,
           (size_t)count * sizeof *values);
    for (int changes = 0; changes < 2; changes++) {
        const int param = pick(exploration, count);
        if (pick(exploration, 2))
            fuzz_draw_value(&op->params[param], &exploration->random, &values[param]);
        else
            enlarge(exploration, param, pick(exploration, 2), values);
    }
}

static void keep(Exploration *exploration, const Probed *probed) {
    bool is_new = false;
    for (int i = 0; i < operator_tensor_count(&exploration->op->op); i++) {
        const AssayShape shape = probed->plan.tensors[i].shape;
        const int sizes[] = {shape.width, shape.height, shape.channels, shape.batches};
        for (int part = 0; part < ASSAY_COUNT(sizes); part++) {
            const uint64_t bit = (uint64_t)1 << __builtin_clz(2 * (unsigned)sizes[part] + 1);
            is_new |= !(exploration->magnitudes[i][part] & bit);
            exploration->magnitudes[i][part] |= bit;
        }
    }
    if (is_new)
        LIST_ADD(exploration->pioneers, exploration->probes.count);
    APPEND(exploration->probes.cases, exploration->probes.count, *probed);
}

static void add_batch(Exploration *exploration) {
    const AssayOperator *op = &exploration->op->op;
    Probed *batch = allocate(BATCH, sizeof *batch);
    Link *link = &hosts.links[exploration->op->host];
    Wire *request = link_begin(link, REQUEST_PLAN);
    wire_put_text(request, op->name);
    wire_put_int(request, BATCH);
    for (int i = 0; i < BATCH; i++) {
        draw(exploration, batch[i].values);
        wire_values(request, op, batch[i].values);
    }
    Wire *reply = link_demand(link);
    for (int i = 0; i < BATCH; i++) {
        wire_plan(reply, op, &batch[i].plan);
        if (!*batch[i].plan.refusal)
            keep(exploration, &batch[i]);
    }
    free(batch);
}

Probes probes_gather(const Operator *op) {
    Exploration exploration = {op, {&op->op}, {hash_text(0, op->op.name)}};
    for (int i = 0; i < MOST_BATCHES && exploration.probes.count < ENOUGH; i++)
        add_batch(&exploration);
    free(exploration.pioneers.items);
    return exploration.probes;
}
