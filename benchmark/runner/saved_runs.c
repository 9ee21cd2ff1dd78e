#include "benchmark/runner/saved_runs.h"

#include "benchmark/runner/statistics.h"
#include "results/record.h"

#include <math.h>
#include <stdlib.h>

// Each case is one more chance of a false alarm, and so adds this share of the samples to those
// that count as the fastest.
static const double FAST_SHARE_PER_CASE = 1.0 / 400, MOST_FAST_SHARE = 0.5;

// Sorted, and to be freed. Only their shape counts, so that an edited time stands as written.
static Reals scaled_samples(const Result *result) {
    Reals samples = {0};
    for (int i = 0; i < result->samples_ns.count; i++)
        if (result->samples_ns.items[i] > 0)
            LIST_ADD(samples, result->samples_ns.items[i]);
    const double median =
        samples.count ? median_interval(samples.items, samples.count, 1).middle : 1;
    for (int i = 0; i < samples.count; i++)
        samples.items[i] *= result->time_ns->median / median;
    return samples;
}

// As wide as the saved interval, and as the samples need at the smaller risk.
static Times saved_interval(const Result *result, double risk) {
    Times interval = *result->time_ns;
    const Reals samples = scaled_samples(result);
    if (samples.count > 0) {
        const Interval wide = median_interval(samples.items, samples.count, risk);
        interval.low = fmin(interval.low, wide.low);
        interval.high = fmax(interval.high, wide.high);
    }
    free(samples.items);
    return interval;
}

bool fastest_slowdown(const Result *result, const Result *old, int case_count, Ratio *slowdown) {
    const Reals now = scaled_samples(result);
    const Reals then = scaled_samples(old);
    const bool has_enough = now.count >= LEAST_SAMPLES && then.count >= LEAST_SAMPLES;
    const double share = fmin(FAST_SHARE_PER_CASE * case_count, MOST_FAST_SHARE);
    if (has_enough)
        *slowdown = (Ratio){now.items[0] / then.items[0],
                            now.items[0] / then.items[(int)(share * then.count)],
                            now.items[(int)(share * now.count)] / then.items[0]};
    free(now.items);
    free(then.items);
    return has_enough;
}

// `old` is NULL if the older run lacks the case.
static void pair_results(Result *result, const Result *old, double risk) {
    if (!old) {
        result->unpaired = text_copy("new");
        return;
    }
    result->same_code = result->fingerprint && text_equal(result->fingerprint, old->fingerprint) &&
                        text_equal(result->tuning, old->tuning);
    if (status_is_bad(result->status) && old->status == STATUS_PASSED) {
        result->newly_failing = true;
    } else if (result->status != old->status) {
        result->unpaired = text_format("now %s", STATUS_NAMES[result->status]);
    } else if (result->time_ns && old->time_ns && text_equal(result->cache, old->cache)) {
        const Times now = saved_interval(result, risk);
        const Times then = saved_interval(old, risk);
        result->slowdown =
            ratio_create(now.median / then.median, now.low / then.high, now.high / then.low);
    } else if (result->instructions.value > 0 && old->instructions.value > 0) {
        result->baseline =
            duplicate(&(BaselineCount){NULL, old->instructions.value}, sizeof(BaselineCount));
    } else if (result_is_measured(old) || result_is_measured(result)) {
        result->unpaired = text_copy("not measured alike in both");
    }
}

// The run may have been compared with another baseline when it was taken.
static void forget_comparison(Result *result) {
    record_free(&RATIO_SCHEMA, result->slowdown);
    record_free(&BASELINE_SCHEMA, result->baseline);
    result->slowdown = NULL;
    result->baseline = NULL;
    text_set(&result->unpaired, NULL);
    result->newly_failing = result->regressed = result->same_code = false;
}

void saved_runs_pair(Run *newer, const Run *older) {
    texts_free(&newer->notes);
    texts_free(&newer->departed);
    // Each pair has two intervals that could miss.
    const double risk = USUAL_RISK / (2 * (double)store_count(newer->tests) + 1);
    for (ResultWalk walk = {newer->tests}; walk_next(&walk);) {
        Result *old = store_find(older->tests, walk.result->name);
        forget_comparison(walk.result);
        if (walk.result->status != STATUS_REFERENCE)
            pair_results(walk.result, old, risk);
        store_put(newer->tests, walk.result);
        result_free(old);
    }
    for (ResultWalk walk = {older->tests}; walk_next(&walk);)
        if (!store_holds(newer->tests, walk.result->name) &&
            walk.result->status != STATUS_REFERENCE)
            texts_add(&newer->departed, walk.result->name);
}
