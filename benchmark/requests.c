#include "benchmark/requests.h"

void wire_sample(Wire *wire, Sample *sample) {
    wire_raw(wire, sample, offsetof(Sample, steps));
    sample->step_count = assay_clamp(sample->step_count, 0, MAX_STEPS);
    wire_raw(wire, sample->steps, (size_t)sample->step_count * sizeof *sample->steps);
}
