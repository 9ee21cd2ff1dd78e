#include "validation/worker/probe.h"

#include "core/base.h"
#include "core/tensor.h"
#include "worker/notices.h"
#include "worker/problem.h"

#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>

enum { SHARES = 256, SHARES_IN_A_DRAW = 8 };

// A byte's factor: from -1 to -1/4, or from 1/4 to 1.
static float share_of(unsigned byte) {
    const float size = 0.25F + 0.75F * (float)(byte / 2 + 1) / (SHARES / 2.0F);
    return byte % 2 ? -size : size;
}

// A number that would leave its range goes the other way, or stays.
static float move_within(float number, float share, float low, float high) {
    const float moved = number + number * share;
    if (moved >= low && moved <= high)
        return moved;
    const float mirrored = number - number * share;
    return mirrored >= low && mirrored <= high ? mirrored : number;
}

bool is_real_input(const Instance *instance, int index) {
    const AssayTensor *tensor = &instance->plan.tensors[index];
    return instance_has(instance, index, ASSAY_INPUT) && assay_types[tensor->type].is_float &&
           !tensor->unread;
}

// The domain, widened to hold the data, which may be the user's or a `draw`'s.
static void find_limits(const AssayDomain *domain, const AssayTensor *tensor, float *low,
                        float *high) {
    const bool is_limited = domain->confined && !domain->always_drawn;
    const double widest = assay_types[tensor->type].highest;
    const double extreme = fmin(domain->extreme, widest);
    *low = (float)(!is_limited       ? -widest
                   : domain->low < 0 ? fmin(domain->low, -extreme)
                                     : domain->low);
    *high = (float)(is_limited ? fmax(domain->high, extreme) : widest);
}

static void move_input(const AssayTensor *to, const AssayTensor *from, const AssayDomain *domain,
                       const float shares[SHARES], AssayRandom *random) {
    float low;
    float high;
    find_limits(domain, from, &low, &high);
    uint64_t bits = 0;
    for (ptrdiff_t i = 0, count = (ptrdiff_t)assay_elements(from->shape); i < count; i++) {
        bits = i % SHARES_IN_A_DRAW ? bits / SHARES : assay_random_bits(random);
        const float number = (float)assay_load(from->type, from->data, i);
        const float share = shares[bits % SHARES];
        const bool is_inside = number >= low && number <= high;
        const float moved =
            is_inside ? move_within(number, share, low, high) : number * (1 + share);
        if (to->type == ASSAY_F32)
            ((float *)to->data)[i] = moved;
        else
            assay_store(to->type, to->data, i, moved);
    }
}

static void move_inputs(const Instance *instance, const DataSet *to, const DataSet *from,
                        uint64_t seed, double step) {
    float shares[SHARES];
    for (unsigned i = 0; i < SHARES; i++)
        shares[i] = share_of(i) * (float)step;
    AssayRandom random = {seed};
    for (int i = 0; i < instance->tensor_count; i++) {
        if (is_real_input(instance, i))
            move_input(&to->tensors[i], &from->tensors[i], &instance->op->tensors[i].domain, shares,
                       &random);
        else if (instance_has(instance, i, ASSAY_INPUT))
            tensor_copy(&to->tensors[i], &from->tensors[i]);
    }
}

static bool has_same_tensors(const Instance *a, const Instance *b) {
    for (int i = 0; i < a->tensor_count; i++)
        if (!shape_equal(a->plan.tensors[i].shape, b->plan.tensors[i].shape) ||
            a->plan.tensors[i].unread != b->plan.tensors[i].unread)
            return false;
    return true;
}

// Parameters stay as they are if their moving would change the case's tensors.
static void move_params(Probe *probe, uint64_t seed, double step) {
    const Instance *original = probe->original;
    const AssayOperator *op = original->op;
    Value values[ASSAY_MAX_PARAMS];
    memcpy(values, original->values, sizeof values);
    AssayRandom random = {~seed};
    bool has_moved = false;
    for (int i = 0; i < operator_param_count(op) && step > 0; i++) {
        if (op->params[i].kind != ASSAY_REAL || op->params[i].choices)
            continue;
        double low;
        double high;
        param_range(&op->params[i], &low, &high);
        const float share = share_of(assay_random_bits(&random) % SHARES) * (float)step;
        values[i].real = move_within(values[i].real, share, (float)low, (float)high);
        has_moved = true;
    }
    if (!has_moved || !instance_define(&probe->instance, op, values) ||
        !has_same_tensors(&probe->instance, original))
        probe->instance = *original;
}

Probe *probe_create(const OwnFunction *function, const Instance *instance, const DataSet *set) {
    Probe *probe = allocate(1, sizeof *probe);
    probe->instance = *instance;
    probe->original = instance;
    probe->set = set;
    probe->moved = data_set_create(instance, set->kind);
    probe->testbed = testbed_create(&function->kernel, &probe->instance, (Setting){.threads = 1});
    probe->noise = dlsym(function->kernel.library, NOISE_SYMBOL);
    return probe;
}

void probe_free(Probe *probe) {
    testbed_free(probe->testbed);
    data_set_free(probe->moved);
    free(probe);
}

static void run_rounding(Probe *probe, Rounding rounding) {
    const int mode = (const int[]){FE_TONEAREST, FE_UPWARD, FE_DOWNWARD}[rounding];
    const uint64_t usual = float_control();
    fesetround(mode);
    feclearexcept(FE_INEXACT);
    const uint64_t control = float_control();
    call_repeat(probe->testbed->call, 1);
    probe->is_exact = !fetestexcept(FE_INEXACT);
    const bool keeps_mode = float_control() == control;
    fesetround(FE_TONEAREST);
    set_float_control(usual);
    if (!keeps_mode)
        notice_give_up("it sets its own rounding mode");
}

const AssayTensor *probe_run(Probe *probe, Disturbance disturbance) {
    Testbed *testbed = probe->testbed;
    const double others_step = disturbance.moves_others ? disturbance.step : 0;
    move_inputs(probe->original, probe->moved, probe->set, disturbance.seed, disturbance.step);
    move_params(probe, disturbance.seed, others_step);
    if (probe->noise)
        *probe->noise = (Noise){(float)others_step, (uint32_t)disturbance.seed};
    testbed_write(testbed, probe->moved, (Poisons){0});
    if (!problem_pending())
        testbed_prepare(testbed);
    char *problem = NULL;
    if (problem_take(&problem) != STATUS_PASSED)
        notice_give_up(problem);
    notice_alive();
    call_carry_in(testbed->call);
    run_rounding(probe, disturbance.rounding);
    // An index that is computed from a moved number may be one too far. That does no harm here.
    buffers_take_stray_access();
    return testbed->tensors;
}
