validation_worker = static_library('validation_worker', 'requests.c', sources['validation/worker'],
  include_directories: includes)

if get_option('worker_only')
  subdir_done()
endif

validation_runner = static_library('validation_runner', 'requests.c', sources['validation/runner'],
  include_directories: includes, dependencies: runner_dependencies)
