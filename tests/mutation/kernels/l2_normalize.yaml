operator: L2NormalizeLayer
variant: plain
backend: CPU
source: l2_normalize.c
entry: l2_normalize
args: [src, src.stride, dst, dst.stride, src.width, src.height, src.channels * src.batches, Axis == 0,
       Epsilon]
requires: DataType == F32 and Layout == NCHW and Axis < 2
