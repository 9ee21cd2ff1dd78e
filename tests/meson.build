if cc.get_id() == 'clang'
  fuzz_sources = files('fuzz/files.c', 'fuzz/main.c', 'fuzz/messages.c', 'fuzz/models.c',
                       'fuzz/texts.c', '../tools/assay/merge.c')
  executable('fuzzer', fuzz_sources, include_directories: includes, link_whole: operators,
             link_with: [runner_libraries, framework_worker],
             dependencies: [runner_dependencies, opencl, egl, glesv2],
             link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=die'], build_by_default: false)
endif

check = dependency('check', required: get_option('tests'))
if not check.found()
  subdir_done()
endif

unit_sources = files(
  'unit/all_elements.c',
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
  'unit/sizes.c',
  'unit/statistics.c',
  'unit/tensor.c',
  'unit/warps.c',
  'unit/wire.c',
)
# Check's macros rest on GNU extensions.
test('unit', executable('unit', unit_sources, include_directories: includes,
                        link_whole: operators,
                        link_with: [validation_worker, framework_worker, runner_libraries],
                        dependencies: [check, runner_dependencies, opencl, egl, glesv2],
                        override_options: 'warning_level=2'))
