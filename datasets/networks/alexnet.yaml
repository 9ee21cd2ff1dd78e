# AlexNet (Krizhevsky and others, 2012), as BVLC trained it, on one 227x227 image.
operator: ConvolutionLayer
benchmark:
  AlexNet:
    Layout: NHWC
    Activation: RELU
    concat:
      - {Shape: 227x227x3, OutChannels: 96, Kernel: 11, Stride: 4} # conv1
      - {Shape: 27x27x96, OutChannels: 256, Kernel: 5, Pad: 2, Groups: 2} # conv2
      - {Shape: 13x13x256, OutChannels: 384, Pad: 1} # conv3
      - {Shape: 13x13x384, OutChannels: 384, Pad: 1, Groups: 2} # conv4
      - {Shape: 13x13x384, OutChannels: 256, Pad: 1, Groups: 2} # conv5
---
operator: FullyConnectedLayer
benchmark:
  AlexNet:
    Layout: NHWC
    concat:
      - {Shape: 6x6x256, OutChannels: 4096, Activation: RELU} # fc6
      - {Shape: 1x1x4096, OutChannels: 4096, Activation: RELU} # fc7
      - {Shape: 1x1x4096, OutChannels: 1000} # fc8
---
operator: NormalizationLayer
benchmark:
  AlexNet:
    - {Shape: 55x55x96, Layout: NHWC} # norm1
    - {Shape: 27x27x256, Layout: NHWC} # norm2
---
operator: PoolingLayer
benchmark:
  AlexNet:
    Layout: NHWC
    concat:
      - {Shape: 55x55x96, Kernel: 3, Stride: 2, Rounding: CEIL} # pool1
      - {Shape: 27x27x256, Kernel: 3, Stride: 2, Rounding: CEIL} # pool2
      - {Shape: 13x13x256, Kernel: 3, Stride: 2, Rounding: CEIL} # pool5
---
operator: SoftmaxLayer
benchmark:
  AlexNet:
    - {Shape: 1000x1} # prob
