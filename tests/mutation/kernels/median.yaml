operator: Median3x3
variant: plain
backend: CPU
source: median.c
entry: median
args: [src, src.stride, dst, dst.stride, src.width, src.height, src.channels * src.batches,
       BorderMode == CONSTANT, BorderValue]
