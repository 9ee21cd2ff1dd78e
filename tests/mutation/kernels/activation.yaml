operator: ActivationLayer
variant: plain
backend: CPU
source: activation.c
entry: activation
args: [src, src.stride, dst, dst.stride, src.width, src.count / src.width, Function, A, B]
requires: DataType == F32
