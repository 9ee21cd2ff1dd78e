# The instruction sets to build. One whose vectors vary in length is built once for each length.
instruction_sets = []
foreach backend : backends
  is_wanted = backend['architecture'] == architecture and backend['name'] not in unbuilt_sets
  if get_option('host_only') and not meson.is_cross_build() and instruction_sets.length() > 0
    foreach feature : is_wanted ? backend['features'].split() : []
      is_there = run_command('grep', '-qw', feature, '/proc/cpuinfo', check: false).returncode() == 0
      is_wanted = is_wanted and is_there
    endforeach
  endif
  foreach bits : is_wanted ? backend['vector_bits'].split(' ') : []
    instruction_sets += backend + {
      'name': backend['name'].to_lower() + bits,
      'flags': backend['flags'].split() + (bits == '' ? [] : ['-msve-vector-bits=' + bits]),
    }
  endforeach
endforeach

# Tracking variables through unrolled loops takes a third of the build, so the usual one records only
# lines. Any other level is kept, so that a debug build can be stepped through.
is_usual = get_option('optimization') == '2'
kernel_options = is_usual ? ['optimization=3'] : []
kernel_flags = ['-Wdouble-promotion'] + (is_usual and get_option('debug') ? ['-g1'] : [])
# Kernels assert their preconditions only in the builds that the sanitizers test, which nobody times.
kernel_flags += get_option('b_sanitize') == 'none' and is_usual ? ['-DNDEBUG'] : []

kernel_libraries = [static_library('kernels_portable', sources['kernels/common'],
                                   sources['kernels/cpu'], sources['kernels/gpu'],
                                   c_args: kernel_flags, include_directories: includes,
                                   override_options: kernel_options)]

# Parsing the intrinsics takes most of the time of a small kernel, so the quick build does it once.
# Other builds do not, since ccache and clang-tidy cannot use GCC's precompiled headers.
foreach set : instruction_sets
  # GCC 12 crashes on SVE's types in a precompiled header, and SME has no vector layer.
  precompiled = get_option('host_only') and set['only'] == '' ? ['simd/vector.h'] : []
  set_sources = sources['kernels' / set['folder']]
  foreach source : sources['kernels/simd']
    set_sources += set['only'] == '' or fs.stem(source) in set['only'].split() ? source : []
  endforeach
  kernel_libraries += static_library('kernels_' + set['name'], set_sources,
                                     c_args: set['flags'] + kernel_flags, c_pch: precompiled,
                                     include_directories: includes, override_options: kernel_options)
endforeach
