# SqueezeNet 1.1 (Iandola and others, 2016), on one 227x227 image.
operator: ConvolutionLayer
benchmark:
  SqueezeNet:
    Layout: NHWC
    Activation: RELU
    concat:
      - {Shape: 227x227x3, OutChannels: 64, Stride: 2} # conv1
      - {Shape: 56x56x64, OutChannels: 16, Kernel: 1} # fire2_squeeze1x1
      - {Shape: 56x56x16, OutChannels: 64, Kernel: 1} # fire2_expand1x1
      - {Shape: 56x56x16, OutChannels: 64, Pad: 1} # fire2_expand3x3
      - {Shape: 56x56x128, OutChannels: 16, Kernel: 1} # fire3_squeeze1x1
      - {Shape: 28x28x128, OutChannels: 32, Kernel: 1} # fire4_squeeze1x1
      - {Shape: 28x28x32, OutChannels: 128, Kernel: 1} # fire4_expand1x1
      - {Shape: 28x28x32, OutChannels: 128, Pad: 1} # fire4_expand3x3
      - {Shape: 28x28x256, OutChannels: 32, Kernel: 1} # fire5_squeeze1x1
      - {Shape: 14x14x256, OutChannels: 48, Kernel: 1} # fire6_squeeze1x1
      - {Shape: 14x14x48, OutChannels: 192, Kernel: 1} # fire6_expand1x1
      - {Shape: 14x14x48, OutChannels: 192, Pad: 1} # fire6_expand3x3
      - {Shape: 14x14x384, OutChannels: 48, Kernel: 1} # fire7_squeeze1x1
      - {Shape: 14x14x384, OutChannels: 64, Kernel: 1} # fire8_squeeze1x1
      - {Shape: 14x14x64, OutChannels: 256, Kernel: 1} # fire8_expand1x1
      - {Shape: 14x14x64, OutChannels: 256, Pad: 1} # fire8_expand3x3
      - {Shape: 14x14x512, OutChannels: 64, Kernel: 1} # fire9_squeeze1x1
      - {Shape: 14x14x512, OutChannels: 1000, Kernel: 1} # conv10
---
operator: DepthConcatenateLayer
benchmark:
  SqueezeNet:
    Layout: NHWC
    concat:
      - {Shape: 56x56x64, Shape1: 56x56x64} # fire2_concat
      - {Shape: 28x28x128, Shape1: 28x28x128} # fire4_concat
      - {Shape: 14x14x192, Shape1: 14x14x192} # fire6_concat
      - {Shape: 14x14x256, Shape1: 14x14x256} # fire8_concat
---
operator: PoolingLayer
benchmark:
  SqueezeNet:
    Layout: NHWC
    concat:
      - {Shape: 113x113x64, Kernel: 3, Stride: 2, Rounding: CEIL} # pool1
      - {Shape: 56x56x128, Kernel: 3, Stride: 2, Rounding: CEIL} # pool3
      - {Shape: 28x28x256, Kernel: 3, Stride: 2, Rounding: CEIL} # pool5
      - {Shape: 14x14x1000, Pool: AVG, Rounding: CEIL, Global: true} # pool10
---
operator: SoftmaxLayer
benchmark:
  SqueezeNet:
    - {Shape: 1000x1} # prob
