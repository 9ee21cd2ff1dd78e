# GoogLeNet (Szegedy and others, 2014), as BVLC trained it, on one 224x224 image.
operator: ConvolutionLayer
benchmark:
  GoogLeNet:
    Layout: NHWC
    Activation: RELU
    concat:
      - {Shape: 224x224x3, OutChannels: 64, Kernel: 7, Stride: 2, Pad: 3} # conv1_7x7_s2
      - {Shape: 56x56x64, OutChannels: 64, Kernel: 1} # conv2_3x3_reduce
      - {Shape: 56x56x64, OutChannels: 192, Pad: 1} # conv2_3x3
      - {Shape: 28x28x192, OutChannels: 64, Kernel: 1} # inception_3a_1x1
      - {Shape: 28x28x192, OutChannels: 96, Kernel: 1} # inception_3a_3x3_reduce
      - {Shape: 28x28x96, OutChannels: 128, Pad: 1} # inception_3a_3x3
      - {Shape: 28x28x192, OutChannels: 16, Kernel: 1} # inception_3a_5x5_reduce
      - {Shape: 28x28x16, OutChannels: 32, Kernel: 5, Pad: 2} # inception_3a_5x5
      - {Shape: 28x28x192, OutChannels: 32, Kernel: 1} # inception_3a_pool_proj
      - {Shape: 28x28x256, OutChannels: 128, Kernel: 1} # inception_3b_1x1
      - {Shape: 28x28x128, OutChannels: 192, Pad: 1} # inception_3b_3x3
      - {Shape: 28x28x256, OutChannels: 32, Kernel: 1} # inception_3b_5x5_reduce
      - {Shape: 28x28x32, OutChannels: 96, Kernel: 5, Pad: 2} # inception_3b_5x5
      - {Shape: 28x28x256, OutChannels: 64, Kernel: 1} # inception_3b_pool_proj
      - {Shape: 14x14x480, OutChannels: 192, Kernel: 1} # inception_4a_1x1
      - {Shape: 14x14x480, OutChannels: 96, Kernel: 1} # inception_4a_3x3_reduce
      - {Shape: 14x14x96, OutChannels: 208, Pad: 1} # inception_4a_3x3
      - {Shape: 14x14x480, OutChannels: 16, Kernel: 1} # inception_4a_5x5_reduce
      - {Shape: 14x14x16, OutChannels: 48, Kernel: 5, Pad: 2} # inception_4a_5x5
      - {Shape: 14x14x480, OutChannels: 64, Kernel: 1} # inception_4a_pool_proj
      - {Shape: 14x14x512, OutChannels: 160, Kernel: 1} # inception_4b_1x1
      - {Shape: 14x14x512, OutChannels: 112, Kernel: 1} # inception_4b_3x3_reduce
      - {Shape: 14x14x112, OutChannels: 224, Pad: 1} # inception_4b_3x3
      - {Shape: 14x14x512, OutChannels: 24, Kernel: 1} # inception_4b_5x5_reduce
      - {Shape: 14x14x24, OutChannels: 64, Kernel: 5, Pad: 2} # inception_4b_5x5
      - {Shape: 14x14x512, OutChannels: 64, Kernel: 1} # inception_4b_pool_proj
      - {Shape: 14x14x512, OutChannels: 128, Kernel: 1} # inception_4c_1x1
      - {Shape: 14x14x128, OutChannels: 256, Pad: 1} # inception_4c_3x3
      - {Shape: 14x14x512, OutChannels: 144, Kernel: 1} # inception_4d_3x3_reduce
      - {Shape: 14x14x144, OutChannels: 288, Pad: 1} # inception_4d_3x3
      - {Shape: 14x14x512, OutChannels: 32, Kernel: 1} # inception_4d_5x5_reduce
      - {Shape: 14x14x32, OutChannels: 64, Kernel: 5, Pad: 2} # inception_4d_5x5
      - {Shape: 14x14x528, OutChannels: 256, Kernel: 1} # inception_4e_1x1
      - {Shape: 14x14x528, OutChannels: 160, Kernel: 1} # inception_4e_3x3_reduce
      - {Shape: 14x14x160, OutChannels: 320, Pad: 1} # inception_4e_3x3
      - {Shape: 14x14x528, OutChannels: 32, Kernel: 1} # inception_4e_5x5_reduce
      - {Shape: 14x14x32, OutChannels: 128, Kernel: 5, Pad: 2} # inception_4e_5x5
      - {Shape: 14x14x528, OutChannels: 128, Kernel: 1} # inception_4e_pool_proj
      - {Shape: 7x7x832, OutChannels: 256, Kernel: 1} # inception_5a_1x1
      - {Shape: 7x7x832, OutChannels: 160, Kernel: 1} # inception_5a_3x3_reduce
      - {Shape: 7x7x160, OutChannels: 320, Pad: 1} # inception_5a_3x3
      - {Shape: 7x7x832, OutChannels: 32, Kernel: 1} # inception_5a_5x5_reduce
      - {Shape: 7x7x32, OutChannels: 128, Kernel: 5, Pad: 2} # inception_5a_5x5
      - {Shape: 7x7x832, OutChannels: 128, Kernel: 1} # inception_5a_pool_proj
      - {Shape: 7x7x832, OutChannels: 384, Kernel: 1} # inception_5b_1x1
      - {Shape: 7x7x832, OutChannels: 192, Kernel: 1} # inception_5b_3x3_reduce
      - {Shape: 7x7x192, OutChannels: 384, Pad: 1} # inception_5b_3x3
      - {Shape: 7x7x832, OutChannels: 48, Kernel: 1} # inception_5b_5x5_reduce
      - {Shape: 7x7x48, OutChannels: 128, Kernel: 5, Pad: 2} # inception_5b_5x5
---
operator: DepthConcatenateLayer
benchmark:
  GoogLeNet:
    Layout: NHWC
    concat:
      - {Inputs: 4, Shape: 28x28x64, Shape1: 28x28x128, Shape2: 28x28x32, Shape3: 28x28x32} # inception_3a_output
      - {Inputs: 4, Shape: 28x28x128, Shape1: 28x28x192, Shape2: 28x28x96, Shape3: 28x28x64} # inception_3b_output
      - {Inputs: 4, Shape: 14x14x192, Shape1: 14x14x208, Shape2: 14x14x48, Shape3: 14x14x64} # inception_4a_output
      - {Inputs: 4, Shape: 14x14x160, Shape1: 14x14x224, Shape2: 14x14x64, Shape3: 14x14x64} # inception_4b_output
      - {Inputs: 4, Shape: 14x14x128, Shape1: 14x14x256, Shape2: 14x14x64, Shape3: 14x14x64} # inception_4c_output
      - {Inputs: 4, Shape: 14x14x112, Shape1: 14x14x288, Shape2: 14x14x64, Shape3: 14x14x64} # inception_4d_output
      - {Inputs: 4, Shape: 14x14x256, Shape1: 14x14x320, Shape2: 14x14x128, Shape3: 14x14x128} # inception_4e_output
      - {Inputs: 4, Shape: 7x7x256, Shape1: 7x7x320, Shape2: 7x7x128, Shape3: 7x7x128} # inception_5a_output
      - {Inputs: 4, Shape: 7x7x384, Shape1: 7x7x384, Shape2: 7x7x128, Shape3: 7x7x128} # inception_5b_output
---
operator: FullyConnectedLayer
benchmark:
  GoogLeNet:
    - {Shape: 1x1x1024, OutChannels: 1000, Layout: NHWC} # loss3_classifier
---
operator: NormalizationLayer
benchmark:
  GoogLeNet:
    - {Shape: 56x56x64, Layout: NHWC} # pool1_norm1
    - {Shape: 56x56x192, Layout: NHWC} # conv2_norm2
---
operator: PoolingLayer
benchmark:
  GoogLeNet:
    Layout: NHWC
    concat:
      - {Shape: 112x112x64, Kernel: 3, Stride: 2, Rounding: CEIL} # pool1_3x3_s2
      - {Shape: 56x56x192, Kernel: 3, Stride: 2, Rounding: CEIL} # pool2_3x3_s2
      - {Shape: 28x28x192, Kernel: 3, Pad: 1, Rounding: CEIL} # inception_3a_pool
      - {Shape: 28x28x256, Kernel: 3, Pad: 1, Rounding: CEIL} # inception_3b_pool
      - {Shape: 28x28x480, Kernel: 3, Stride: 2, Rounding: CEIL} # pool3_3x3_s2
      - {Shape: 14x14x480, Kernel: 3, Pad: 1, Rounding: CEIL} # inception_4a_pool
      - {Shape: 14x14x512, Kernel: 3, Pad: 1, Rounding: CEIL} # inception_4b_pool
      - {Shape: 14x14x528, Kernel: 3, Pad: 1, Rounding: CEIL} # inception_4e_pool
      - {Shape: 14x14x832, Kernel: 3, Stride: 2, Rounding: CEIL} # pool4_3x3_s2
      - {Shape: 7x7x832, Kernel: 3, Pad: 1, Rounding: CEIL} # inception_5a_pool
      - {Shape: 7x7x1024, Pool: AVG, Kernel: 7, Rounding: CEIL} # pool5_7x7_s1
---
operator: SoftmaxLayer
benchmark:
  GoogLeNet:
    - {Shape: 1000x1} # prob
