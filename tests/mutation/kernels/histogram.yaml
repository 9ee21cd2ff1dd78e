operator: Histogram
variant: plain
backend: CPU
source: histogram.c
entry: histogram
args: [src, src.stride, src.width, src.count / src.width, Bins, Offset, Range, dst]
