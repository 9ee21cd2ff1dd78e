// The same probes under Google Benchmark, with its usual settings.
#include "benchmark/accuracy/probe.h"

#include <benchmark/benchmark.h>

namespace {

alignas(4096) uint32_t src[PROBE_ELEMENTS];
alignas(4096) uint32_t dst[PROBE_ELEMENTS + 256];

void run_probe(benchmark::State &state, int passes) {
    while (state.KeepRunning())
        probe(dst + 192, src, PROBE_ELEMENTS, passes); // staggered as Assay's tensors are
}

void run_empty(benchmark::State &state) {
    void (*volatile function)() = [] {};
    while (state.KeepRunning())
        function();
}

} // namespace

int main(int argc, char **argv) {
    benchmark::Initialize(&argc, argv);
    benchmark::RegisterBenchmark("probe", run_probe, USUAL_PASSES);
    benchmark::RegisterBenchmark("twin", run_probe, USUAL_PASSES);
    benchmark::RegisterBenchmark("slower", run_probe, USUAL_PASSES + 2);
    benchmark::RegisterBenchmark("empty", run_empty);
    benchmark::RunSpecifiedBenchmarks();
}
