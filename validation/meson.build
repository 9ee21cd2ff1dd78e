validation_worker = static_library('validation_worker', include_directories: includes, sources: files(
  'requests.c', 'worker/answers.c', 'worker/check.c', 'worker/compare.c', 'worker/diagnose.c',
  'worker/fill.c', 'worker/handlers.c', 'worker/list_answer.c', 'worker/list_compare.c',
  'worker/placement.c', 'worker/reach.c', 'worker/rig.c', 'worker/self_check.c', 'worker/study.c', 'worker/survey.c',
))

if get_option('worker_only')
  subdir_done()
endif

validation_runner = static_library('validation_runner', include_directories: includes,
  dependencies: runner_dependencies, sources: files(
  'requests.c', 'runner/checker.c', 'runner/edges.c', 'runner/findings.c', 'runner/fuzz.c',
  'runner/self_check.c', 'runner/shrink.c',
))
