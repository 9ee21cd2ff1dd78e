# Finds the build's scripts, and reads framework/core/backend.c into `backends`.
borrow_headers = find_program('borrow-headers')
embed = find_program('embed')
find_sources = find_program('sources')
root = meson.project_source_root()

# Reading the table makes Meson look again whenever it changes.
fs.read(root / 'framework/core/backend.c')
table = meson.get_compiler('c', native: true).run(
  files('backends.c'), args: ['-D_GNU_SOURCE', '-I' + root / 'framework',
                              '-I' + root / 'framework/include'], name: 'the table of backends')
if not table.compiled()
  error('framework/core/backend.c does not compile; meson-logs has the reason')
endif
backends = []
foreach line : table.stdout().strip('\n').split('\n')
  row = {}
  foreach cell : line.split('\t')
    column = cell.split('=')[0]
    row += {column: cell.replace(column + '=', '')}
  endforeach
  backends += row
endforeach

# The instruction sets that the compiler is too old for. Their kernels show as skipped.
set_probe = '''
  #if defined(__ARM_FEATURE_SVE)
  #include <arm_sve.h>
  typedef svfloat32_t Vector __attribute__((arm_sve_vector_bits(__ARM_FEATURE_SVE_BITS)));
  #endif
  int probe;'''
unbuilt_sets = []
foreach backend : backends
  bits = backend['vector_bits'].split(' ')[0]
  flags = backend['flags'].split() + (bits == '' ? [] : ['-msve-vector-bits=' + bits])
  if (backend['architecture'] == architecture and flags.length() > 0 and
      not cc.compiles(set_probe, args: flags, name: backend['name']))
    warning('this compiler is too old for @0@, so those kernels are left out'.format(backend['name']))
    unbuilt_sets += backend['name']
  endif
endforeach
