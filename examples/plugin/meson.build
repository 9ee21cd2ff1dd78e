# An Assay plug-in. Build it, then run `assay-validation --plugin=build`.
project('fir', 'c', meson_version: '>= 0.62',
        default_options: ['c_std=c11', 'warning_level=3', 'optimization=3', 'debug=true'])

# Whichever of these files a module has are built:
# reference/NAME.c, validation/fixtures/NAME.c, datasets/NAME.yaml, kernels/*/NAME.*
modules = [
  'fir',
]

fs = import('fs')
assay = dependency('assay-paths', fallback: 'assay')

patterns = {
  'portable': ['reference/@0@.c', 'validation/fixtures/@0@.c', 'kernels/cpu/@0@.c',
               'kernels/gpu/@0@.c'],
  'x86_64': ['kernels/simd/@0@.c', 'kernels/x86/@0@.c'],
  'aarch64': ['kernels/simd/@0@.c', 'kernels/neon/@0@.c'],
  'embedded': ['kernels/gpu/@0@.gpu', 'datasets/@0@.yaml', 'kernels/cl/@0@.cl',
               'kernels/gles/@0@.comp', 'kernels/vulkan/@0@.vk.comp', 'kernels/cuda/@0@.cu'],
}
sources = {}
foreach kind, paths : patterns
  found = []
  foreach module : modules
    foreach path : paths
      found += fs.exists(path.format(module)) ? files(path.format(module)) : []
    endforeach
  endforeach
  sources += {kind: found}
endforeach

# pkg-config puts a backslash before a blank.
places = {}
foreach name : ['embed', 'api_includedir', 'tree_includedir']
  places += {name: assay.get_variable(name).replace('\\ ', ' ')}
endforeach
includes = ['-I' + places['api_includedir'], '-I' + places['tree_includedir']]
add_project_arguments(includes, '-Wno-missing-field-initializers', language: 'c')
portable = sources['portable'] + [
  custom_target('embedded', input: sources['embedded'], output: 'embedded.c',
                command: [places['embed'], '@OUTPUT@', sources['embedded']]),
]

architecture = host_machine.cpu_family()
instruction_sets = assay.get_variable(architecture + '_sets').split()
kernels = []
foreach set : sources[architecture].length() > 0 ? instruction_sets : []
  kernels += static_library(set, sources[architecture], dependencies: assay,
                            c_args: assay.get_variable(set + '_flags', default_value: '').split())
endforeach
shared_module(meson.project_name() + '-' + architecture, portable, name_prefix: '',
              link_whole: kernels, dependencies: assay)

# On x86, a second build for the NEON worker that runs under QEMU.
cross_cc = find_program('aarch64-linux-gnu-gcc', required: false)
if architecture == 'x86_64' and cross_cc.found() and sources['aarch64'].length() > 0
  cross = [cross_cc, '-std=c11', '-O3', '-g', '-fPIC', '-I' + meson.current_source_dir(), includes]
  objects = []
  foreach source : portable + sources['aarch64']
    name = 'aarch64-@0@'.format(objects.length())
    objects += custom_target(name, input: source, output: name + '.o', depfile: name + '.d',
                             command: [cross, '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@',
                                       '-o', '@OUTPUT@'])
  endforeach
  custom_target('aarch64', input: objects, output: meson.project_name() + '-aarch64.so',
                command: [cross_cc, '-shared', '@INPUT@', '-lm', '-o', '@OUTPUT@'],
                build_by_default: true)
endif
