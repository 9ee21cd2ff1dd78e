operator: Floor
variant: unrolled
backend: NEON
source: floor.c
entry: floor_f32
args: [dst, src, src.count]
tile: [8]
requires: DataType == F32
