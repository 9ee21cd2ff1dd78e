validation_worker = static_library('validation_worker', include_directories: includes, sources: files(
  'requests.c', 'worker/answers.c', 'worker/check.c', 'worker/compare.c', 'worker/diagnose.c',
  'worker/experiments.c', 'worker/fill.c', 'worker/handlers.c', 'worker/late_writes.c',
  'worker/list_answer.c', 'worker/list_compare.c', 'worker/marks.c', 'worker/placement.c',
  'worker/reach.c', 'worker/rig.c', 'worker/sampling.c', 'worker/self_check.c', 'worker/study.c',
  'worker/survey.c', 'worker/trials.c',
))

if get_option('worker_only')
  subdir_done()
endif

validation_runner = static_library('validation_runner', include_directories: includes,
  dependencies: runner_dependencies, sources: files(
  'requests.c', 'runner/checker.c', 'runner/coverage.c', 'runner/edges.c', 'runner/findings.c',
  'runner/fit.c', 'runner/fuzz.c', 'runner/large_cases.c', 'runner/lending.c',
  'runner/reproduce.c', 'runner/self_check.c', 'runner/settings_cover.c', 'runner/shrink.c',
  'runner/simulation.c', 'runner/sizes.c', 'runner/validate.c',
))
