- &first
  operator: Floor
  variant: first
  backend: CPU
  source: copies.c
  entry: round_down
  args: [dst, src, src.count]
  requires: DataType == F32
- {<<: *first, variant: second, defines: {SECOND: 1}}
