# Finds the build's scripts, and reads framework/core/backend.c into `backends`.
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
