have_gles = egl.found() and glesv2.found()
config = configuration_data()
config.set10('HAVE_OPENCL', opencl.found())
config.set10('HAVE_GLES', have_gles)
config.set_quoted('ASSAY_VERSION', meson.project_version())
config.set_quoted('BUILD_ARCHITECTURE', architecture)
config.set_quoted('BUILD_COMPILER', cc.get_id() + ' ' + cc.version())
config.set_quoted('BUILD_OPTIMIZATION', get_option('optimization'))
config.set_quoted('BUILD_SANITIZER', get_option('b_sanitize'))
config.set_quoted('QEMU_PROGRAM', qemu.found() ? fs.name(qemu.full_path()) : 'qemu-aarch64')
# It says "qemu-aarch64 version 7.2.0", and from 9.0 refuses a plug-in of version 1.
qemu_version = qemu.found() ? run_command(qemu, '--version', check: true).stdout().split()[2] : '9'
config.set('QEMU_PLUGIN_VERSION', qemu_version.version_compare('>= 9') ? 2 : 1)
configure_file(output: 'config.h', configuration: config)

core = static_library('core', include_directories: includes, sources: files(
  'core/base.c', 'core/binding.c', 'core/bounds.c', 'core/expression.c',
  'core/expression_names.c', 'core/files.c', 'core/image_formats.c', 'core/params.c',
  'core/protocol.c', 'core/scene.c', 'core/tensor.c', 'core/ties.c', 'core/tuning.c',
  'core/wire.c',
))

# The worker loads these libraries as it runs.
gpu_headers = []
foreach library : [opencl, egl, glesv2]
  gpu_headers += library.partial_dependency(compile_args: true, includes: true)
endforeach
framework_worker = static_library('framework_worker', include_directories: includes,
  dependencies: gpu_headers, sources: [
  files(
    'worker/bind.c', 'worker/buffer.c', 'worker/call.c', 'worker/chores.c', 'worker/cpu.c',
    'worker/crash.c', 'worker/device.c', 'worker/emulation.c', 'worker/gpu.c',
    'worker/instance.c', 'worker/kernel_threads.c',
    'worker/library.c', 'worker/loader.c', 'worker/problem.c', 'worker/reference.c',
    'worker/registers.c', 'worker/registry.c', 'worker/serve.c',
    'worker/threads.c', 'worker/registers_@0@.S'.format(architecture),
    'worker/machine_state_@0@.c'.format(architecture),
  ),
  opencl.found() ? files('worker/oclgrind.c', 'worker/opencl.c') : [],
  have_gles ? files('worker/gles.c', 'worker/paste.c') : [],
])

if get_option('worker_only')
  subdir_done()
endif

subdir('runner/report')
runner_dependencies = [system, dependency('yaml-0.1'), dependency('jansson'), dependency('libpng')]
framework_runner = static_library('framework_runner', include_directories: includes,
  dependencies: runner_dependencies, sources: [report_page] + files(
  'runner/backtrace.c', 'runner/case.c', 'runner/case_text.c', 'runner/catalogue.c',
  'runner/csv.c', 'runner/dataset.c', 'runner/formats.c', 'runner/generator.c', 'runner/hosts.c',
  'runner/html.c', 'runner/image.c', 'runner/input_fit.c', 'runner/inputs.c',
  'runner/interruption.c', 'runner/journal.c', 'runner/json.c', 'runner/json_file.c',
  'runner/lanes.c',
  'runner/link.c', 'runner/manifest.c', 'runner/manifest_args.c', 'runner/manifest_compile.c',
  'runner/manifest_source.c', 'runner/npy.c', 'runner/options.c', 'runner/output_file.c',
  'runner/pretty.c', 'runner/process.c', 'runner/report.c', 'runner/run.c', 'runner/selection.c',
  'runner/settings.c', 'runner/suites.c', 'runner/tensor_file.c', 'runner/tunings.c',
  'runner/yaml_tree.c',
))
