embedded_files += files('worker/roofline.cl', 'worker/roofline.comp')
foreach set : instruction_sets
  kernel_libraries += static_library('peak_loops_' + set[0], 'worker/peak_loops.c', c_args: set[2],
                                     include_directories: includes)
endforeach

benchmark_worker = static_library('benchmark_worker', include_directories: includes, sources: files(
  'requests.c', 'worker/audit.c', 'worker/cores.c', 'worker/counters.c', 'worker/evict.c',
  'worker/handlers.c', 'worker/restoring.c', 'worker/roofline_cpu.c', 'worker/roofline_gpu.c',
  'worker/sample.c', 'network/handlers.c', 'network/layer_check.c',
))

if get_option('worker_only')
  subdir_done()
endif

benchmark_runner = static_library('benchmark_runner', include_directories: includes,
  dependencies: runner_dependencies, sources: files(
  'requests.c', 'runner/contest.c', 'runner/gate.c', 'runner/instruments.c', 'runner/limits.c',
  'runner/pinning.c', 'runner/slots.c', 'runner/statistics.c', 'runner/sweeps.c', 'runner/timing.c',
  'runner/tuner.c', 'runner/turns.c',
  'network/caffe_log.c', 'network/cases.c', 'network/graph.c', 'network/memory.c',
  'network/network.c', 'network/passes.c', 'network/table.c',
))
