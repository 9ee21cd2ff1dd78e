new_operator: RowDot
parameters:
  N: {min: 1}
  Rows: {min: 1, default: 1}
  Gain: {type: real, default: 1, min: -4, max: 4}
inputs:
  x: {type: F32, shape: [N, Rows], range: [-1, 1]}
  w: {type: F32, shape: [N], constant: true}
outputs:
  y: {type: F32, shape: [Rows]}
reference: {source: row_dot.c, entry: row_dot_c, args: [N, Rows, Gain, x, w, y]}
flops: 2 * N * Rows
benchmark:
  Typical: {N: 4096, Rows: 512}
---
operator: RowDot
variant: lanes
backend: CPU
source: row_dot_lanes.c
entry: row_dot_lanes
args: [N, Rows, Gain, x, x.stride, w, y]
tile: [8]
