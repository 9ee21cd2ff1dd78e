operator: PoolingLayer
variant: plain
backend: CPU
source: pooling.c
entry: pooling
args: [src, src.stride, src.width, src.height, src.channels * src.batches, Pool, Global,
       ExcludePadding, Kernel.width, Kernel.height, Stride.width, Stride.height, Pad.left,
       Pad.right, Pad.top, Pad.bottom, dst, dst.stride, dst.width, dst.height]
requires: DataType == F32 and Layout == NCHW
