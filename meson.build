project('assay', 'c', version: '0.1.0', license: 'MIT', meson_version: '>= 0.62',
        default_options: ['c_std=c11', 'warning_level=3', 'optimization=2', 'debug=true'])

# A module is a name that recurs across the tree. Whichever of these files it has are built:
# reference/NAME.c, validation/fixtures/NAME.c, datasets/NAME.yaml, kernels/*/NAME.*
modules = [
  'activation_layer',
  'angles',
  'arithmetic_addition',
  'batch_normalization_layer',
  'bilinear',
  'bitwise_not',
  'byte_map',
  'canny_edge',
  'channel_affine',
  'col2im',
  'color_convert',
  'convert_fully_connected_weights',
  'convolution',
  'convolution_direct',
  'convolution_gemm',
  'convolution_layer',
  'convolution_plan',
  'convolution_pointwise',
  'convolution_strip',
  'convolution_tiled',
  'convolution_winograd',
  'copy',
  'corners',
  'deconvolution_layer',
  'depth_concatenate_layer',
  'depth_convert_layer',
  'depthwise',
  'depthwise_3x3',
  'depthwise_bytes',
  'depthwise_convolution_layer',
  'depthwise_planes',
  'depthwise_reals',
  'depthwise_separable_convolution_layer',
  'dequantization_layer',
  'derivative',
  'dilate',
  'direct_convolution_layer',
  'elementwise_layer',
  'equalize_histogram',
  'erode',
  'fast_corners',
  'filter',
  'flatten_layer',
  'floor',
  'flow_window',
  'fully_connected_layer',
  'gather',
  'gaussian',
  'gaussian3x3',
  'gaussian5x5',
  'gaussian_pyramid',
  'gemm',
  'gemm_blocked',
  'gemm_interleave4x4',
  'gemm_lowp',
  'gemm_patch',
  'gemm_tile',
  'gemv',
  'gradients',
  'harris_corners',
  'histogram',
  'hog',
  'hog_descriptor',
  'hog_detector',
  'hog_multi_detection',
  'hysteresis',
  'im2col',
  'integral_image',
  'l2_normalize_layer',
  'laplacian_pyramid',
  'laplacian_reconstruct',
  'layer',
  'list',
  'locally_connected_layer',
  'lowp_input',
  'lowp_product',
  'lowp_tile',
  'magnitude',
  'matrix_products',
  'mean_std_dev',
  'median3x3',
  'min_max_location',
  'morphology',
  'neighbourhood',
  'normalization_layer',
  'normalization_strips',
  'normalize_planar_yuv_layer',
  'optical_flow',
  'packets',
  'phase',
  'pieces',
  'pool',
  'pool_teams',
  'pooling_layer',
  'pooling_planes',
  'products',
  'pyramid',
  'quantised_convolution',
  'quantization_layer',
  'rearrange',
  'remap',
  'reshape_layer',
  'roi_pooling_layer',
  'scale',
  'scale_bytes',
  'scharr',
  'sobel',
  'sobel_quad',
  'sobel_rows',
  'softmax_layer',
  'split_layer',
  'statistics',
  'strips',
  'teams',
  'thinning',
  'threshold',
  'tiles',
  'transpose',
  'warp',
  'warp_affine',
  'weighted_layer',
  'wide',
  'winograd_magnitudes',
]

fs = import('fs')
cc = meson.get_compiler('c')
architecture = host_machine.cpu_family()
if architecture not in ['x86_64', 'aarch64']
  error('Assay runs on x86_64 and aarch64')
endif

# Rows and fixtures leave out the fields that they do not need.
add_project_arguments(
  '-D_GNU_SOURCE', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
  '-Wformat=2', '-Wwrite-strings', '-Wundef',
  '-Wno-missing-field-initializers', language: 'c')

includes = include_directories('.', 'framework', 'framework/include')
system = [cc.find_library('m'), dependency('threads'), cc.find_library('dl')]
opencl = dependency('OpenCL', required: get_option('opencl'))
egl = dependency('egl', required: get_option('gles'))
glesv2 = dependency('glesv2', required: get_option('gles'))

qemu = find_program('qemu-aarch64', 'qemu-aarch64-static', required: false)
cross_cc = find_program('aarch64-linux-gnu-gcc',
                        required: get_option('neon_emulation').require(architecture == 'x86_64'))

subdir('framework')
subdir('kernels')
subdir('validation')
subdir('benchmark')

operator_sources = []
foreach module : modules
  foreach path : ['reference/@0@.c', 'validation/fixtures/@0@.c']
    operator_sources += fs.exists(path.format(module)) ? files(path.format(module)) : []
  endforeach
  dataset = 'datasets/@0@.yaml'.format(module)
  embedded_files += fs.exists(dataset) ? files(dataset) : []
endforeach
networks = ['alexnet', 'bert_base', 'decode_7b', 'googlenet', 'lenet5', 'mobilenet_v1',
            'mobilenet_v2', 'resnet50', 'squeezenet', 'vgg16', 'yolov2']
foreach network : networks
  embedded_files += files('datasets/networks' / network + '.yaml')
endforeach
embed = find_program('tools/meson/embed')
embedded = custom_target('embedded', input: [embedded_files, 'datasets/shapes.yaml'],
                         output: 'embedded.c', command: [embed, '@OUTPUT@', '@INPUT@'])
operators = static_library('operators', operator_sources, embedded, include_directories: includes)

worker_libraries = [core, framework_worker, validation_worker, benchmark_worker, operators,
                    kernel_libraries]
# Plug-ins find the public functions in the worker itself.
executable('assay-worker', 'tools/worker.c', include_directories: includes,
           link_whole: worker_libraries, link_args: '-Wl,--export-dynamic-symbol=assay_*',
           dependencies: system, install: true)
if architecture == 'aarch64'
  # Android has no glibc. The linker warns of dlopen, which the bundled CPU kernels do not need.
  executable('assay-worker-android', 'tools/worker.c', include_directories: includes,
             link_whole: worker_libraries, link_args: ['-static', '-Wl,--no-fatal-warnings'],
             dependencies: system, build_by_default: false)
endif

if get_option('worker_only')
  subdir_done()
endif

if cross_cc.found()
  custom_target('assay-worker-aarch64',
                output: ['assay-worker-aarch64', 'assay-worker-android'],
                command: [find_program('tools/meson/build-aarch64'), meson.project_source_root(),
                          '@PRIVATE_DIR@', '@OUTDIR@', '-Dwerror=@0@'.format(get_option('werror'))],
                build_always_stale: true, install: true, install_dir: get_option('bindir'))
  shared_module('assay-qemu-counter', 'benchmark/qemu_counter.c', name_prefix: '',
                include_directories: includes, override_options: 'b_sanitize=none',
                install: true, install_dir: get_option('bindir'))
endif

subdir('tools/plugin')
foreach name, facts : uninstalled_packages
  configure_file(input: 'tools/plugin/assay.pc.in', output: name, configuration: facts)
endforeach
subdir('tools/assay/templates')
subdir('tools/model')

runner_libraries = [model_readers, benchmark_runner, validation_runner, framework_runner, core]
programs = {
  'assay-benchmark': files('tools/benchmark.c'),
  'assay-validation': files('tools/validation.c'),
  'assay': files(
    'tools/assay/main.c',
    'tools/assay/compare.c',
    'tools/assay/device_query.c',
    'tools/assay/devices.c',
    'tools/assay/import.c',
    'tools/assay/merge.c',
    'tools/assay/model_options.c',
    'tools/assay/new.c',
    'tools/assay/operators.c',
    'tools/assay/report.c',
    'tools/assay/run.c',
    'tools/assay/time.c',
  ) + [templates],
}
built_programs = []
foreach name, sources : programs
  built_programs += executable(name, sources, include_directories: includes,
                               link_with: runner_libraries, dependencies: runner_dependencies,
                               install: true)
  meson.override_find_program(name, built_programs[-1])
endforeach

# These come from the programs' own --help, so a cross build has none.
data = get_option('datadir')
if not meson.is_cross_build()
  man = get_option('mandir') / 'man1'
  completions = data / 'bash-completion/completions'
  custom_target('manual', output: ['assay.1', 'assay-benchmark.1', 'assay-validation.1', 'assay.bash'],
                command: [find_program('tools/meson/manual'), meson.current_build_dir(), '@OUTDIR@'],
                depends: built_programs, install: true, install_dir: [man, man, man, completions])
  foreach name : ['assay-benchmark', 'assay-validation']
    install_symlink(name, pointing_to: 'assay.bash', install_dir: completions)
  endforeach
endif
install_data('tools/cluster', rename: 'assay-cluster', install_dir: get_option('bindir'),
             install_mode: 'rwxr-xr-x')
install_data('README.md', 'CHANGELOG.md', 'LICENSE', install_dir: data / 'doc/assay')
install_subdir('docs', install_dir: data / 'doc/assay')
install_subdir('examples', install_dir: data / 'doc/assay')

subdir('tests')
