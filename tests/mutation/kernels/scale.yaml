operator: Scale
variant: plain
backend: CPU
source: scale.c
entry: scale
args: [src, src.stride, src.width, src.height, src.channels * src.batches, dst, dst.stride, dst.width,
       dst.height, Interpolation == NEAREST, Sampling == CENTER, BorderMode == CONSTANT,
       BorderValue]
requires: DataType == F32 and Interpolation != AREA
