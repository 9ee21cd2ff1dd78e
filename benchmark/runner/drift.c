#include "benchmark/runner/drift.h"

#include "benchmark/runner/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

static const char *const NAMES[] = {"scalar", "memory", "sharing", "load", "device"};
_Static_assert(ASSAY_COUNT(NAMES) == YARDSTICK_COUNT, "each yardstick needs a name");

// A change within these is the clock's, and slows no kernel by more than it slows a yardstick. A
// greater one means that something competes for the machine, which may slow a kernel far more.
static const double CALM_FASTEST = 1.08, CALM_MEDIAN = 1.2, CONTENDED_POWER = 3;

void yardstick_sample(Link *link, const char *backend, YardstickOrder order, YardstickLog *log) {
    Wire *request = link_begin(link, REQUEST_YARDSTICK);
    wire_put_text(request, backend);
    WIRE(request, order);
    double time;
    WIRE(link_demand(link), time);
    if (time > 0)
        LIST_ADD(log->times[order.kind], time);
}

Yardsticks yardsticks_summarise(const YardstickLog *log) {
    Yardsticks yardsticks = {0};
    for (int i = 0; i < YARDSTICK_COUNT; i++) {
        if (log->times[i].count == 0)
            continue;
        const Reals sorted = log->times[i];
        const double median = median_interval(sorted.items, sorted.count, USUAL_RISK).middle;
        LIST_ADD(yardsticks, ((Yardstick){text_copy(NAMES[i]), sorted.items[0], median}));
    }
    return yardsticks;
}

void yardstick_log_free(YardstickLog *log) {
    for (int i = 0; i < YARDSTICK_COUNT; i++)
        free(log->times[i].items);
    *log = (YardstickLog){0};
}

static void widen(Drift *drift, double ratio) {
    *drift = (Drift){fmin(drift->least, ratio), fmax(drift->most, ratio)};
}

static void allow_for(Drifts *drifts, const Yardstick *then, const Yardstick *now) {
    const double fastest = now->fastest / then->fastest;
    const double median = now->median / then->median;
    widen(&drifts->of_fastest,
          fabs(log(fastest)) > log(CALM_FASTEST) ? pow(fastest, CONTENDED_POWER) : fastest);
    if (fabs(log(median)) > log(CALM_MEDIAN))
        widen(&drifts->of_fastest, pow(median, CONTENDED_POWER));
    widen(&drifts->of_median, drifts->of_fastest.least);
    widen(&drifts->of_median, drifts->of_fastest.most);
    widen(&drifts->of_median, pow(median, CONTENDED_POWER));
}

Drifts drifts_between(Yardsticks older, Yardsticks newer) {
    Drifts drifts = {NO_DRIFT, NO_DRIFT};
    for (int i = 0; i < newer.count; i++) {
        for (int j = 0; j < older.count; j++) {
            if (strcasecmp(newer.items[i].name, older.items[j].name) != 0)
                continue;
            allow_for(&drifts, &older.items[j], &newer.items[i]);
            drifts.is_measured = true;
        }
    }
    return drifts;
}
