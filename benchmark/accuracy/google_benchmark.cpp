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

// NOLINTBEGIN(cert-err58-cpp): these macros are the library's way to register
BENCHMARK_CAPTURE(run_probe, probe, USUAL_PASSES)->Name("probe");
BENCHMARK_CAPTURE(run_probe, twin, USUAL_PASSES)->Name("twin");
BENCHMARK_CAPTURE(run_probe, slower, USUAL_PASSES + 2)->Name("slower");
BENCHMARK(run_empty)->Name("empty");
// NOLINTEND(cert-err58-cpp)

BENCHMARK_MAIN();
