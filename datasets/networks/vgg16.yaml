# VGG-16 (Simonyan and Zisserman, 2014), on one 224x224 image.
operator: ConvolutionLayer
benchmark:
  VGG16:
    Layout: NHWC
    Activation: RELU
    concat:
      - {Shape: 224x224x3, OutChannels: 64, Pad: 1} # conv1_1
      - {Shape: 224x224x64, OutChannels: 64, Pad: 1} # conv1_2
      - {Shape: 112x112x64, OutChannels: 128, Pad: 1} # conv2_1
      - {Shape: 112x112x128, OutChannels: 128, Pad: 1} # conv2_2
      - {Shape: 56x56x128, OutChannels: 256, Pad: 1} # conv3_1
      - {Shape: 56x56x256, OutChannels: 256, Pad: 1} # conv3_2
      - {Shape: 28x28x256, OutChannels: 512, Pad: 1} # conv4_1
      - {Shape: 28x28x512, OutChannels: 512, Pad: 1} # conv4_2
      - {Shape: 14x14x512, OutChannels: 512, Pad: 1} # conv5_1
---
operator: FullyConnectedLayer
benchmark:
  VGG16:
    Layout: NHWC
    concat:
      - {Shape: 7x7x512, OutChannels: 4096, Activation: RELU} # fc6
      - {Shape: 1x1x4096, OutChannels: 4096, Activation: RELU} # fc7
      - {Shape: 1x1x4096, OutChannels: 1000} # fc8
---
operator: PoolingLayer
benchmark:
  VGG16:
    Layout: NHWC
    concat:
      - {Shape: 224x224x64, Stride: 2, Rounding: CEIL} # pool1
      - {Shape: 112x112x128, Stride: 2, Rounding: CEIL} # pool2
      - {Shape: 56x56x256, Stride: 2, Rounding: CEIL} # pool3
      - {Shape: 28x28x512, Stride: 2, Rounding: CEIL} # pool4
      - {Shape: 14x14x512, Stride: 2, Rounding: CEIL} # pool5
---
operator: SoftmaxLayer
benchmark:
  VGG16:
    - {Shape: 1000x1} # prob
