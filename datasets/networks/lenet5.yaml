# LeNet-5 (LeCun and others, 1998), in the form that Caffe ships, on one 28x28 image.
operator: ConvolutionLayer
benchmark:
  LeNet5:
    - {Shape: 28x28, OutChannels: 20, Kernel: 5, Layout: NHWC} # conv1
    - {Shape: 12x12x20, OutChannels: 50, Kernel: 5, Layout: NHWC} # conv2
---
operator: FullyConnectedLayer
benchmark:
  LeNet5:
    - {Shape: 4x4x50, OutChannels: 500, Activation: RELU, Layout: NHWC} # ip1
    - {Shape: 1x1x500, OutChannels: 10, Layout: NHWC} # ip2
---
operator: PoolingLayer
benchmark:
  LeNet5:
    - {Shape: 24x24x20, Stride: 2, Rounding: CEIL, Layout: NHWC} # pool1
    - {Shape: 8x8x50, Stride: 2, Rounding: CEIL, Layout: NHWC} # pool2
---
operator: SoftmaxLayer
benchmark:
  LeNet5:
    - {Shape: 10x1} # prob
