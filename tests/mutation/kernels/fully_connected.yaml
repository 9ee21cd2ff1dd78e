operator: FullyConnectedLayer
variant: plain
backend: CPU
source: fully_connected.c
entry: fully_connected
args: [src, src.count / src.batches, src.batches, weights, weights.stride, OutChannels, Bias, bias,
       Activation == RELU, dst]
requires: DataType == F32 and Layout == NCHW and (Activation == NONE or Activation == RELU)
