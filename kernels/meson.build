# Each instruction set: its name, its folder of hand-written kernels, and its compiler flags.
avx2_flags = ['-mavx2', '-mfma', '-mf16c']
avx512_flags = avx2_flags + ['-mavx512f', '-mavx512dq', '-mavx512bw', '-mavx512vl']
instruction_sets = {
  'x86_64': [
    ['avx2', 'x86', avx2_flags],
    ['avx512', 'x86', avx512_flags],
  ],
  'aarch64': [['neon', 'neon', []]],
}[architecture]

# SVE's layer has no integers, so it serves only these modules, at each of three lengths.
sve_modules = ['floor', 'gemm', 'gemm_blocked', 'gemm_patch', 'gemm_tile', 'gemv']
foreach bits : architecture == 'aarch64' ? ['128', '256', '512'] : []
  instruction_sets += [['sve' + bits, 'sve', ['-march=armv8.2-a+sve', '-msve-vector-bits=' + bits]]]
endforeach

kernel_libraries = []
foreach set : instruction_sets + [['gpu', '', []]]
  sources = []
  foreach module : set[1] == 'sve' ? sve_modules : modules
    foreach folder : set[0] == 'gpu' ? ['cpu', 'gpu'] : ['simd', set[1]]
      sources += fs.exists(folder / module + '.c') ? files(folder / module + '.c') : []
    endforeach
  endforeach
  # A debug build keeps its level, so that it can be stepped through.
  level = get_option('optimization') == '2' ? ['optimization=3'] : []
  kernel_libraries += static_library('kernels_' + set[0], sources, c_args: set[2] + ['-Wdouble-promotion'],
                                     include_directories: includes, override_options: level)
endforeach

embedded_files = []
foreach module : modules + ['prelude']
  foreach path : ['cl/@0@.cl'.format(module), 'gles/@0@.comp'.format(module)]
    embedded_files += fs.exists(path) ? files(path) : []
  endforeach
endforeach
