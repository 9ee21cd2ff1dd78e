#include "validation/worker/probe.h"

#include "core/base.h"
#include "core/tensor.h"
#include "worker/notices.h"
#include "worker/problem.h"

#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>

// Each block of an input takes its shares from a random place in one table.
enum { BLOCK = 64, PLACES = 4096 };

// For inputs of F16, and for whole ones.
static const double COARSE_STEP = 0x1p-7;

typedef struct {
    float low, high;
} Limits;

// From -1 to -1/4, or from 1/4 to 1.
static float draw_share(AssayRandom *random) {
    const float size = (float)assay_random_real(random, 0.25, 1);
    return assay_random_bits(random) & 1 ? -size : size;
}

static const float *draw_block_of_shares(AssayRandom *random) {
    static float shares[PLACES + BLOCK];
    AssayRandom fixed = {0};
    for (int i = shares[0] == 0 ? 0 : ASSAY_COUNT(shares); i < ASSAY_COUNT(shares); i++)
        shares[i] = draw_share(&fixed);
    return &shares[assay_random_bits(random) % PLACES];
}

// A number that would leave its limits goes the other way. It makes only a `part` of the move.
static inline float move_within(float number, float share, float part, Limits limits) {
    const float moved = number * (1 + share);
    const int leaves = isless(moved, limits.low) | isgreater(moved, limits.high);
    return number * (1 + part * share * (float)(1 - 2 * leaves));
}

static bool is_real_input(const Instance *instance, int index) {
    const AssayTensor *tensor = &instance->plan.tensors[index];
    return instance_has(instance, index, ASSAY_INPUT) && assay_types[tensor->type].is_float &&
           !tensor->unread;
}

static bool has_real_input(const Instance *instance) {
    for (int i = 0; i < instance->tensor_count; i++)
        if (is_real_input(instance, i))
            return true;
    return false;
}

double probe_step(const Instance *instance) {
    for (int i = 0; i < instance->tensor_count; i++)
        if (is_real_input(instance, i) && instance->plan.tensors[i].type != ASSAY_F32)
            return COARSE_STEP;
    return has_real_input(instance) ? FINE_STEP : COARSE_STEP;
}

static Limits limits_of(const AssayDomain *domain, AssayType type) {
    const float widest = (float)assay_types[type].highest;
    const double extreme = fmin(domain->extreme, widest);
    if (!domain->confined || domain->always_drawn)
        return (Limits){-widest, widest};
    return (Limits){(float)(domain->low < 0 ? fmin(domain->low, -extreme) : domain->low),
                    (float)(extreme > 0 ? fmax(domain->high, extreme) : domain->high)};
}

// Most of a measurement's time would go here, so the compiler must be able to use vectors.
static void move_block(float *restrict to, const float *restrict from, const float *restrict shares,
                       float step, float part, Limits limits) {
    for (int i = 0; i < BLOCK; i++)
        to[i] = move_within(from[i], shares[i] * step, part, limits);
}

static void move_input(const AssayTensor *to, const AssayTensor *from, Limits limits,
                       Disturbance disturbance, AssayRandom *random) {
    const float step = (float)disturbance.step;
    const float part = (float)(1 - disturbance.held_back);
    const int count = (int)assay_elements(from->shape);
    for (int first = 0; first < count; first += BLOCK) {
        const float *shares = draw_block_of_shares(random);
        if (from->type == ASSAY_F32 && first + BLOCK <= count) {
            move_block((float *)to->data + first, (const float *)from->data + first, shares, step,
                       part, limits);
            continue;
        }
        for (int i = first; i < count && i < first + BLOCK; i++) {
            const float number = (float)assay_load(from->type, from->data, i);
            assay_store(to->type, to->data, i,
                        move_within(number, shares[i - first] * step, part, limits));
        }
    }
}

// By at least 1, since the least step must be seen.
static void move_whole_input(const AssayTensor *to, const AssayTensor *from,
                             const AssayDomain *domain, double step, AssayRandom *random) {
    const bool has_range = domain->whole_low < domain->whole_high;
    const double low = has_range ? domain->whole_low : assay_types[from->type].lowest;
    const double high = has_range ? domain->whole_high : assay_types[from->type].highest;
    const float *shares = NULL;
    for (int i = 0, count = (int)assay_elements(from->shape); i < count; i++) {
        shares = i % BLOCK ? shares + 1 : draw_block_of_shares(random);
        const double number = assay_load(from->type, from->data, i);
        const double move = copysign(ceil(fabs(number * *shares) * step), *shares);
        const bool leaves = number + move < low || number + move > high;
        assay_store(to->type, to->data, i,
                    leaves ? fmin(fmax(number - move, low), high) : number + move);
    }
}

static void move_inputs(const Probe *probe, Disturbance disturbance) {
    const Instance *instance = probe->original;
    AssayRandom random = {disturbance.seed};
    for (int i = 0; i < instance->tensor_count; i++) {
        const AssayTensor *from = &probe->set->tensors[i];
        const AssayDomain *domain = &instance->op->tensors[i].domain;
        if (is_real_input(instance, i))
            move_input(&probe->moved->tensors[i], from, limits_of(domain, from->type), disturbance,
                       &random);
        else if (instance_has(instance, i, ASSAY_INPUT) && !domain->always_drawn &&
                 !has_real_input(instance))
            move_whole_input(&probe->moved->tensors[i], from, domain, disturbance.step, &random);
        else if (instance_has(instance, i, ASSAY_INPUT))
            tensor_copy(&probe->moved->tensors[i], from);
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
static void move_params(Probe *probe, uint64_t seed, double step, double part) {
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
        values[i].real = move_within(values[i].real, draw_share(&random) * (float)step, (float)part,
                                     (Limits){(float)low, (float)high});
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
    move_inputs(probe, disturbance);
    const double part = 1 - disturbance.held_back;
    move_params(probe, disturbance.seed, others_step, part);
    if (probe->noise)
        *probe->noise = (Noise){(float)(part * others_step), (uint32_t)disturbance.seed};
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
