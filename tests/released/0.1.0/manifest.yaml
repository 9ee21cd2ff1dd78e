operator: Floor
variant: mine
backend: CPU
source: floor.c
entry: round_down
args: [dst, src, src.count]
requires: DataType == F32
tune: {PAUSE: [2000, 0]}
