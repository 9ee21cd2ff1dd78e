operator: SoftmaxLayer
variant: sound
backend: CPU
source: line.c
entry: softmax
args: [src.width, src.count / src.width, Beta, src, dst]
requires: DataType == F32 and Axis == 0
