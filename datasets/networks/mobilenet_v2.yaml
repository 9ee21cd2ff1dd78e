# MobileNet v2 (Sandler and others, 2018), as MobileNet-Caffe has it, on one 224x224 image.
operator: ArithmeticAddition
benchmark:
  MobileNetV2:
    Layout: NHWC
    concat:
      - {Shape: 56x56x24} # block_3_1
      - {Shape: 28x28x32} # block_4_1
      - {Shape: 28x28x64} # block_4_4
      - {Shape: 14x14x96} # block_5_1
      - {Shape: 7x7x160} # block_6_1
---
operator: ConvolutionLayer
benchmark:
  MobileNetV2:
    Layout: NHWC
    concat:
      - {Shape: 224x224x3, OutChannels: 32, Stride: 2, Pad: 1, Activation: RELU} # conv1
      - {Shape: 112x112x32, OutChannels: 32, Kernel: 1, Activation: RELU} # conv2_1_expand
      - {Shape: 112x112x32, OutChannels: 16, Kernel: 1} # conv2_1_linear
      - {Shape: 112x112x16, OutChannels: 96, Kernel: 1, Activation: RELU} # conv2_2_expand
      - {Shape: 56x56x96, OutChannels: 24, Kernel: 1} # conv2_2_linear
      - {Shape: 56x56x24, OutChannels: 144, Kernel: 1, Activation: RELU} # conv3_1_expand
      - {Shape: 56x56x144, OutChannels: 24, Kernel: 1} # conv3_1_linear
      - {Shape: 28x28x144, OutChannels: 32, Kernel: 1} # conv3_2_linear
      - {Shape: 28x28x32, OutChannels: 192, Kernel: 1, Activation: RELU} # conv4_1_expand
      - {Shape: 28x28x192, OutChannels: 32, Kernel: 1} # conv4_1_linear
      - {Shape: 28x28x192, OutChannels: 64, Kernel: 1} # conv4_3_linear
      - {Shape: 28x28x64, OutChannels: 384, Kernel: 1, Activation: RELU} # conv4_4_expand
      - {Shape: 28x28x384, OutChannels: 64, Kernel: 1} # conv4_4_linear
      - {Shape: 14x14x384, OutChannels: 96, Kernel: 1} # conv4_7_linear
      - {Shape: 14x14x96, OutChannels: 576, Kernel: 1, Activation: RELU} # conv5_1_expand
      - {Shape: 14x14x576, OutChannels: 96, Kernel: 1} # conv5_1_linear
      - {Shape: 7x7x576, OutChannels: 160, Kernel: 1} # conv5_3_linear
      - {Shape: 7x7x160, OutChannels: 960, Kernel: 1, Activation: RELU} # conv6_1_expand
      - {Shape: 7x7x960, OutChannels: 160, Kernel: 1} # conv6_1_linear
      - {Shape: 7x7x960, OutChannels: 320, Kernel: 1} # conv6_3_linear
      - {Shape: 7x7x320, OutChannels: 1280, Kernel: 1, Activation: RELU} # conv6_4
      - {Shape: 1x1x1280, OutChannels: 1000, Kernel: 1} # fc7
---
operator: DepthwiseConvolutionLayer
benchmark:
  MobileNetV2:
    Layout: NHWC
    Activation: RELU
    concat:
      - {Shape: 112x112x32, Pad: 1} # conv2_1_dwise
      - {Shape: 112x112x96, Stride: 2, Pad: 1} # conv2_2_dwise
      - {Shape: 56x56x144, Pad: 1} # conv3_1_dwise
      - {Shape: 56x56x144, Stride: 2, Pad: 1} # conv3_2_dwise
      - {Shape: 28x28x192, Pad: 1} # conv4_1_dwise
      - {Shape: 28x28x384, Pad: 1} # conv4_4_dwise
      - {Shape: 28x28x384, Stride: 2, Pad: 1} # conv4_7_dwise
      - {Shape: 14x14x576, Pad: 1} # conv5_1_dwise
      - {Shape: 14x14x576, Stride: 2, Pad: 1} # conv5_3_dwise
      - {Shape: 7x7x960, Pad: 1} # conv6_1_dwise
---
operator: PoolingLayer
benchmark:
  MobileNetV2:
    - {Shape: 7x7x1280, Pool: AVG, Rounding: CEIL, Global: true, Layout: NHWC} # pool6
---
operator: SoftmaxLayer
benchmark:
  MobileNetV2:
    - {Shape: 1000x1} # prob
