operator: Transpose
variant: plain
backend: CPU
source: transpose.c
entry: transpose
args: [src, src.stride, src.plane_stride, dst, dst.stride, dst.plane_stride, src.width, src.height,
       src.channels * src.batches]
requires: DataType == F32 or DataType == S32 or DataType == U32
