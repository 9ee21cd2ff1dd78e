operator: SoftmaxLayer
variant: plain
backend: CPU
source: softmax.c
entry: softmax
args: [src, dst, src.width, src.height, src.channels, src.batches, Axis, Beta]
requires: DataType == F32
