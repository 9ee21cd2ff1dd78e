#include "benchmark/runner/drift.h"

#include "benchmark/runner/statistics.h"

#include <math.h>
#include <stdlib.h>

static const char *const NAMES[] = {"scalar", "vector", "memory", "device"};
_Static_assert(ASSAY_COUNT(NAMES) == YARDSTICK_COUNT, "each yardstick needs a name");

static const double SENSITIVITY = 2;

void yardsticks_sample(Link *link, const char *backend, YardstickOrder order, YardstickLog *log) {
    Wire *request = link_begin(link, REQUEST_YARDSTICKS);
    wire_put_text(request, backend);
    WIRE(request, order);
    YardstickTimes times;
    WIRE(link_demand(link), times);
    for (int i = 0; i < YARDSTICK_COUNT; i++)
        if (times.of[i] > 0)
            LIST_ADD(log->times[i], times.of[i]);
}

Yardsticks yardsticks_summarise(const YardstickLog *log) {
    Yardsticks yardsticks = {0};
    for (int i = 0; i < YARDSTICK_COUNT; i++) {
        if (log->times[i].count == 0)
            continue;
        const Interval time = median_interval(log->times[i].items, log->times[i].count, USUAL_RISK);
        const Times times = {time.middle, time.low, time.high};
        LIST_ADD(yardsticks, ((Yardstick){text_copy(NAMES[i]), duplicate(&times, sizeof times)}));
    }
    return yardsticks;
}

void yardstick_log_free(YardstickLog *log) {
    for (int i = 0; i < YARDSTICK_COUNT; i++)
        free(log->times[i].items);
    *log = (YardstickLog){0};
}

bool drift_between(Yardsticks older, Yardsticks newer, Drift *drift) {
    bool is_known = false;
    for (const Yardstick *now = newer.items; now < newer.items + newer.count; now++) {
        for (const Yardstick *then = older.items; then < older.items + older.count; then++) {
            if (!text_equal(now->name, then->name) || !now->time || !then->time)
                continue;
            const double ratio = pow(now->time->median / then->time->median, SENSITIVITY);
            drift->least = fmin(drift->least, ratio);
            drift->most = fmax(drift->most, ratio);
            is_known = true;
        }
    }
    return is_known;
}
