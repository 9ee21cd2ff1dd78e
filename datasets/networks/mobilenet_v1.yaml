# MobileNet v1 (Howard and others, 2017), on one 224x224 image.
operator: ConvolutionLayer
benchmark:
  MobileNetV1:
    Layout: NHWC
    concat:
      - {Shape: 224x224x3, OutChannels: 32, Stride: 2, Pad: 1, Activation: RELU} # conv1
      - {Shape: 112x112x32, OutChannels: 64, Kernel: 1, Activation: RELU} # conv2_1_sep
      - {Shape: 56x56x64, OutChannels: 128, Kernel: 1, Activation: RELU} # conv2_2_sep
      - {Shape: 56x56x128, OutChannels: 128, Kernel: 1, Activation: RELU} # conv3_1_sep
      - {Shape: 28x28x128, OutChannels: 256, Kernel: 1, Activation: RELU} # conv3_2_sep
      - {Shape: 28x28x256, OutChannels: 256, Kernel: 1, Activation: RELU} # conv4_1_sep
      - {Shape: 14x14x256, OutChannels: 512, Kernel: 1, Activation: RELU} # conv4_2_sep
      - {Shape: 14x14x512, OutChannels: 512, Kernel: 1, Activation: RELU} # conv5_1_sep
      - {Shape: 7x7x512, OutChannels: 1024, Kernel: 1, Activation: RELU} # conv5_6_sep
      - {Shape: 7x7x1024, OutChannels: 1024, Kernel: 1, Activation: RELU} # conv6_sep
      - {Shape: 1x1x1024, OutChannels: 1000, Kernel: 1} # fc7
---
operator: DepthwiseConvolutionLayer
benchmark:
  MobileNetV1:
    Layout: NHWC
    Activation: RELU
    concat:
      - {Shape: 112x112x32, Pad: 1} # conv2_1_dw
      - {Shape: 112x112x64, Stride: 2, Pad: 1} # conv2_2_dw
      - {Shape: 56x56x128, Pad: 1} # conv3_1_dw
      - {Shape: 56x56x128, Stride: 2, Pad: 1} # conv3_2_dw
      - {Shape: 28x28x256, Pad: 1} # conv4_1_dw
      - {Shape: 28x28x256, Stride: 2, Pad: 1} # conv4_2_dw
      - {Shape: 14x14x512, Pad: 1} # conv5_1_dw
      - {Shape: 14x14x512, Stride: 2, Pad: 1} # conv5_6_dw
      - {Shape: 7x7x1024, Pad: 1} # conv6_dw
---
operator: PoolingLayer
benchmark:
  MobileNetV1:
    - {Shape: 7x7x1024, Pool: AVG, Rounding: CEIL, Global: true, Layout: NHWC} # pool6
---
operator: SoftmaxLayer
benchmark:
  MobileNetV1:
    - {Shape: 1000x1} # prob
