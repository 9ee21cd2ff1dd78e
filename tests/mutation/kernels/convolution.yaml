operator: ConvolutionLayer
variant: plain
backend: CPU
source: convolution.c
entry: convolution
args: [src, src.stride, src.width, src.height, src.channels, src.batches, weights, Kernel.width,
       Kernel.height, Stride.width, Stride.height, Pad.left, Pad.top, Dilation.width,
       Dilation.height, Groups, Bias, bias, Activation, A, B, dst, dst.stride, dst.width,
       dst.height, dst.channels]
requires: DataType == F32 and Layout == NCHW
