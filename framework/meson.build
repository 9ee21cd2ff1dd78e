config = configuration_data()
config.set_quoted('ASSAY_VERSION', meson.project_version())
config.set_quoted('BUILD_ARCHITECTURE', architecture)
config.set_quoted('BUILD_COMPILER', cc.get_id() + ' ' + cc.version())
config.set_quoted('BUILD_OPTIMIZATION', get_option('optimization'))
config.set_quoted('BUILD_SANITIZER', get_option('b_sanitize'))
configure_file(output: 'config.h', configuration: config)

core = static_library('core', sources['framework/core'], include_directories: includes)

worker_sources = sources['framework/worker']
foreach source : sources['framework/worker/arch']
  worker_sources += fs.name(source).startswith(architecture) ? source : []
endforeach

# A device's runtime is built if its headers are there. The worker loads its library as it runs.
device_headers = []
foreach backend : backends
  api = backend['api'].to_lower()
  is_found = api != ''
  foreach package : backend['packages'].split()
    library = dependency(package, required: get_option(api))
    is_found = is_found and library.found()
    device_headers += library.partial_dependency(compile_args: true, includes: true)
  endforeach
  if is_found
    assert(sources['framework/worker/device' / api].length() > 0, api + ' has no runtime')
    worker_sources += sources['framework/worker/device' / api]
  endif
endforeach
framework_worker = static_library('framework_worker', worker_sources,
                                  include_directories: includes, dependencies: device_headers)

if get_option('worker_only')
  subdir_done()
endif

subdir('results/page')
runner_dependencies = [system, dependency('yaml-0.1'), dependency('jansson'), dependency('libpng'),
                       dependency('libjpeg'), dependency('libexif'),
                       cc.find_library('csv', has_headers: 'csv.h')]
framework_runner = static_library('framework_runner', sources['framework/runner'],
                                  sources['framework/results'], report_page,
                                  include_directories: includes, dependencies: runner_dependencies)
