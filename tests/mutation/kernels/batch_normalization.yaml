operator: BatchNormalizationLayer
variant: plain
backend: CPU
source: batch_normalization.c
entry: batch_normalization
args: [src, src.stride, dst, dst.stride, Shape.channels, src.count / Shape.channels, mean, var, gamma,
       beta, Epsilon, Activation, A, B]
requires: DataType == F32 and Layout == NHWC
