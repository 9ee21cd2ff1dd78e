foreach set : instruction_sets
  if set['only'] == ''
    kernel_libraries += static_library('peak_loops_' + set['name'], sources['benchmark/simd'],
                                       c_args: set['flags'], include_directories: includes)
  endif
endforeach

benchmark_worker = static_library('benchmark_worker', 'requests.c', sources['benchmark/worker'],
  include_directories: includes)

if get_option('worker_only')
  subdir_done()
endif

benchmark_runner = static_library('benchmark_runner', 'requests.c', sources['benchmark/runner'],
  sources['benchmark/network'], include_directories: includes, dependencies: runner_dependencies)
