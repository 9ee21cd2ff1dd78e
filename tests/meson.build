if cc.get_id() == 'clang'
  executable('fuzz-models', 'fuzz/models.c', include_directories: includes,
             link_with: runner_libraries, dependencies: runner_dependencies,
             link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=die'], build_by_default: false)
endif

check = dependency('check', required: get_option('tests'))
if not check.found()
  subdir_done()
endif

unit_sources = files(
  'unit/colours.c',
  'unit/compare.c',
  'unit/detectors.c',
  'unit/convolutions.c',
  'unit/expression.c',
  'unit/filters.c',
  'unit/layers.c',
  'unit/lists.c',
  'unit/main.c',
  'unit/orientations.c',
  'unit/params.c',
  'unit/pixels.c',
  'unit/products.c',
  'unit/pyramids.c',
  'unit/rearrangements.c',
  'unit/references.c',
  'unit/scene.c',
  'unit/statistics.c',
  'unit/tensor.c',
  'unit/warps.c',
  'unit/wire.c',
)
# Check's macros rest on GNU extensions.
test('unit', executable('unit', unit_sources, include_directories: includes,
                        link_with: [operators, validation_worker, runner_libraries],
                        dependencies: [check, runner_dependencies],
                        override_options: 'warning_level=2'))
