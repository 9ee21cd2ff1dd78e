// Sampling runs in epochs, and each epoch in rounds. In a round every kernel gives one sample, in
// random order, so that whatever else the machine is doing falls on all alike. Between epochs the
// kernels' own memory moves, and two builds are restarted, so that luck of that kind widens the
// interval and does not bias it.
#include "benchmark/runner/contest.h"

#include "benchmark/runner/instruments.h"
#include "benchmark/runner/slots.h"
#include "benchmark/runner/turns.h"
#include "core/base.h"

#include <math.h>
#include <stdlib.h>

enum {
    // Nine medians give a 95% interval that ignores the best and the worst.
    USUAL_EPOCHS = 9,
    LEAST_GATE_EPOCHS = 20,
    LEAST_GATE_RANK = 3,
    HOST_SAMPLE_NS = 100000,
    DEVICE_SAMPLE_NS = 500000,
    MOST_WARM_UP_NS = 4000000, // a longer call warms itself
    WAIT_PER_WARM_UP = 10,
    CALIBRATION_TRIES = 3,
    LEAST_TIGHT_ROUNDS = 8,
};
static const double TIGHT = 0.002;

Interval contender_time(const Contender *contender) {
    double *times = allocate((size_t)contender->count, sizeof *times);
    int *epochs = allocate((size_t)contender->count, sizeof *epochs);
    for (int i = 0; i < contender->count; i++) {
        times[i] = contender->observations[i].time;
        epochs[i] = contender->observations[i].epoch;
    }
    const Interval interval = grouped_interval(times, epochs, contender->count, USUAL_RISK);
    free(epochs);
    free(times);
    return interval;
}

// Returns how many rounds from `first_round` on gave a ratio.
static int pair_up(const Contender *contender, int first_round, double *ratios, int *epochs) {
    const Contender *rival = contender->rival;
    int count = 0;
    for (int i = 0, j = 0; rival && i < contender->count && j < rival->count;) {
        const Observation *ours = &contender->observations[i];
        const Observation *theirs = &rival->observations[j];
        if (ours->round == theirs->round && ours->round >= first_round) {
            ratios[count] = theirs->time / ours->time;
            epochs[count++] = ours->epoch;
        }
        i += ours->round <= theirs->round;
        j += theirs->round <= ours->round;
    }
    return count;
}

bool contender_speedup(const Contender *contender, double risk, Interval *speedup) {
    double *ratios = allocate((size_t)contender->count, sizeof *ratios);
    int *epochs = allocate((size_t)contender->count, sizeof *epochs);
    const int count = pair_up(contender, 0, ratios, epochs);
    if (count > 0)
        *speedup = grouped_interval(ratios, epochs, count, risk);
    free(epochs);
    free(ratios);
    return count > 0;
}

// Whether this epoch has pinned down the contender's time, or its ratio if it has a close rival.
static bool is_tight(const Contender *contender, int first_round) {
    double *values = allocate((size_t)contender->count, sizeof *values);
    int *epochs = allocate((size_t)contender->count, sizeof *epochs);
    int count = pair_up(contender, first_round, values, epochs);
    if (count < LEAST_TIGHT_ROUNDS) {
        count = 0;
        for (int i = 0; i < contender->count; i++)
            if (contender->observations[i].round >= first_round)
                values[count++] = contender->observations[i].time;
    }
    const bool tight = count >= LEAST_TIGHT_ROUNDS &&
                       interval_radius(median_interval(values, count, USUAL_RISK)) < TIGHT;
    free(epochs);
    free(values);
    return tight;
}

// Finds a batch that is long beside the clock's own cost, and short beside the machine's moods.
static void calibrate(Contest *contest, Contender *contender) {
    const bool cold = contest->method->cold;
    const double target = contender->armed.on_device ? DEVICE_SAMPLE_NS : HOST_SAMPLE_NS;
    double fastest = INFINITY;
    contender->batch = 1;
    contender->warm_up = 0;
    for (int tries = 0; tries < CALIBRATION_TRIES && contender->is_timed; tries++) {
        const Sample sample = slot_sample(contest, contender);
        const double time = fmax((double)sample.host_time, 1);
        fastest = fmin(fastest, time / (double)contender->batch);
        contender->by_device_timer |=
            sample_timer_agrees(&sample) && !contender->armed.has_host_steps;
        if (time < target / 2 && !cold) {
            contender->batch = (int64_t)ceil((double)contender->batch * fmin(target / time, 16));
            contender->by_device_timer = false;
            tries = -1;
        } else if (time > 1e9 * contest->method->budget && !contender->armed.on_device) {
            break;
        }
    }
    contender->batch = cold ? 1 : (int64_t)ceil(target / fastest);
    contender->call_time = fastest;
    contender->last_sample = clock_ns();
}

// The longer a kernel has waited for its rivals, the more of its data has left the caches, and an
// outer cache takes several passes to fill again.
static int64_t warm_up_calls(const Contest *contest, const Contender *contender) {
    if (contest->method->cold || contender->call_time >= MOST_WARM_UP_NS)
        return 0;
    if (contender->armed.consumes_data && !contender->armed.on_device)
        return 1; // restoring the data keeps it in the caches
    const double waited = (double)(clock_ns() - contender->last_sample);
    const double calls = fmin(waited / WAIT_PER_WARM_UP, MOST_WARM_UP_NS) / contender->call_time;
    return (int64_t)ceil(fmax(calls, (double)contender->batch / 4));
}

static void observe(Contest *contest, Contender *contender, int round, int epoch) {
    contender->warm_up = warm_up_calls(contest, contender);
    const Sample sample = slot_sample(contest, contender);
    contender->last_sample = clock_ns();
    if (!contender->is_timed)
        return;
    // A device's timer gives nothing for a sample in which its clock changed.
    const int64_t time = contender->by_device_timer && sample.device_time > 0 ? sample.device_time
                                                                              : sample.host_time;
    const Observation observation = {fmax((double)time, 1) / (double)contender->batch, round,
                                     epoch};
    APPEND(contender->observations, contender->count, observation);
    instruments_record(contender, &sample);
}

static int count_epochs(const Method *method) {
    int epochs = method->gate_risk > 0 ? LEAST_GATE_EPOCHS : USUAL_EPOCHS;
    while (method->gate_risk > 0 && median_rank(epochs, method->gate_risk) < LEAST_GATE_RANK)
        epochs++;
    return settings.iterations ? assay_min(epochs, settings.iterations) : epochs;
}

typedef struct {
    int number, count;
    int first_round, rounds;
} Epoch;

// `spent` runs on from one epoch to the next, so a slow kernel sits some epochs out.
static bool wants_sample(const Contest *contest, const Contender *contender, const Epoch *epoch,
                         bool all_tight) {
    if (settings.iterations)
        return contender->count < (int64_t)settings.iterations * (epoch->number + 1) / epoch->count;
    const bool gated = contest->method->gate_risk > 0;
    if (epoch->rounds == 0 && (gated || epoch->number < LEAST_SAMPLES))
        return true;
    const double budget = contest->method->budget * (gated ? 4 : 1);
    return !all_tight && contender->spent < budget * (epoch->number + 1) / epoch->count;
}

// Returns how many take part. A rival that the user chose keeps pace with those compared with it.
static int choose_round(const Contest *contest, const Epoch *epoch, Contender **chosen) {
    bool all_tight = epoch->rounds >= LEAST_TIGHT_ROUNDS && epoch->rounds % 4 == 0;
    bool wanted[MAX_SLOTS] = {false};
    for (int i = 0; i < contest->count && all_tight; i++) {
        const Contender *contender = &contest->contenders[i];
        all_tight = !contender->is_timed || !wants_sample(contest, contender, epoch, false) ||
                    is_tight(contender, epoch->first_round);
    }
    for (int i = 0; i < contest->count; i++) {
        const Contender *contender = &contest->contenders[i];
        const Contender *rival = contender->rival;
        if (!contender->is_timed || !wants_sample(contest, contender, epoch, all_tight))
            continue;
        wanted[i] = true;
        if (rival && rival->is_timed &&
            (rival->is_older || rival->spent < 4 * contest->method->budget) &&
            !rival->kernel->is_reference)
            wanted[rival - contest->contenders] = true;
    }
    int count = 0;
    for (int i = 0; i < contest->count; i++)
        if (wanted[i])
            chosen[count++] = &contest->contenders[i];
    return count;
}

// Each odd round runs the round before it backwards, which cancels a steady drift.
static void order_round(Contender **chosen, int count, int round, uint64_t seed) {
    AssayRandom random = {hash_bytes(seed, &(int){round / 2}, sizeof(int))};
    for (int i = 1; i < count; i++) {
        const int64_t other = assay_random_int(&random, 0, i);
        Contender *moved = chosen[i];
        chosen[i] = chosen[other];
        chosen[other] = moved;
    }
    for (int i = 0; round % 2 && i < count / 2; i++) {
        Contender *moved = chosen[i];
        chosen[i] = chosen[count - 1 - i];
        chosen[count - 1 - i] = moved;
    }
}

static void sample_all(Contest *contest) {
    const uint64_t seed = (uint64_t)clock_ns();
    Epoch epoch = {.count = count_epochs(contest->method)};
    for (; epoch.number < epoch.count && !contest->broken; epoch.number++) {
        if (epoch.number > 0)
            slots_renew(contest);
        slots_note_core(contest);
        epoch.first_round += epoch.rounds;
        Contender *chosen[MAX_SLOTS];
        int count;
        for (epoch.rounds = 0;
             !contest->broken && (count = choose_round(contest, &epoch, chosen)) > 0;
             epoch.rounds++) {
            order_round(chosen, count, epoch.first_round + epoch.rounds, seed);
            for (int i = 0; i < count && !contest->broken; i++)
                observe(contest, chosen[i], epoch.first_round + epoch.rounds, epoch.number);
        }
    }
}

static void forget_samples(Contest *contest) {
    for (int i = 0; i < contest->count; i++) {
        Contender *contender = &contest->contenders[i];
        json_decref(contender->measurements);
        contender->measurements = json_object();
        contender->count = 0;
        contender->spent = 0;
    }
    contest->state_count = 0;
}

void contest_run(Contest *contest) {
    do {
        forget_samples(contest);
        slots_arm(contest);
        turn_go_alone();
        for (int i = 0; i < contest->count && !contest->broken; i++)
            calibrate(contest, &contest->contenders[i]);
        sample_all(contest);
        turn_rejoin();
        slots_recheck(contest);
    } while (!slots_disarm(contest));
}

void contest_loop(Contest *contest, double seconds) {
    Contender *contender = contest->contenders;
    slots_arm(contest);
    calibrate(contest, contender);
    if (contender->is_timed)
        warn_user("looping %s for %g s", contender->kernel->name, seconds);
    contender->batch *= contender->call_time < MOST_WARM_UP_NS ? 64 : 1;
    for (const double end = clock_seconds() + seconds;
         contender->is_timed && clock_seconds() < end;)
        slot_sample(contest, contender);
    slots_recheck(contest);
    slots_disarm(contest);
}

void contest_free(Contest *contest) {
    for (int i = 0; i < contest->count; i++) {
        verdict_free(&contest->contenders[i].verdict);
        json_decref(contest->contenders[i].measurements);
        free(contest->contenders[i].observations);
    }
    free(contest->contenders);
    free(contest->states);
    for (int i = 0; i < MAX_HOSTS; i++)
        kept_answers_free(&contest->answers[i]);
}
