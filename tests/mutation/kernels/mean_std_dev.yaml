operator: MeanStdDev
variant: plain
backend: CPU
source: mean_std_dev.c
entry: mean_std_dev
args: [src, src.stride, src.width, src.count / src.width, mean, stddev]
requires: DataType == F32
