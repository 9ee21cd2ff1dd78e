benchmark_worker = static_library('benchmark_worker', include_directories: includes, sources: files(
  'worker/handlers.c',
))
benchmark_runner = []
