# What `assay new` writes. No line that holds a name may need wrapping, however long that name is.
templates = custom_target('templates', output: 'templates.c', input: files(
  'cpu.c.in', 'dataset.yaml.in', 'fixture.c.in', 'gpu.c.in', 'plugin.meson.in', 'reference.c.in',
  'reference.h.in', 'simd.c.in', 'source.gpu.in',
), command: [embed, '--table=TEMPLATES', '@OUTPUT@', '@INPUT@'])
