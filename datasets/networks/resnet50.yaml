# ResNet-50 (He and others, 2015), on one 224x224 image.
operator: ArithmeticAddition
benchmark:
  ResNet50:
    Layout: NHWC
    Activation: RELU
    concat:
      - {Shape: 56x56x256} # res2a
      - {Shape: 28x28x512} # res3a
      - {Shape: 14x14x1024} # res4a
      - {Shape: 7x7x2048} # res5a
---
operator: ConvolutionLayer
benchmark:
  ResNet50:
    Layout: NHWC
    concat:
      - {Shape: 224x224x3, OutChannels: 64, Kernel: 7, Stride: 2, Pad: 3, Activation: RELU} # conv1
      - {Shape: 56x56x64, OutChannels: 256, Kernel: 1} # res2a_branch1
      - {Shape: 56x56x64, OutChannels: 64, Kernel: 1, Activation: RELU} # res2a_branch2a
      - {Shape: 56x56x64, OutChannels: 64, Pad: 1, Activation: RELU} # res2a_branch2b
      - {Shape: 56x56x256, OutChannels: 64, Kernel: 1, Activation: RELU} # res2b_branch2a
      - {Shape: 56x56x256, OutChannels: 512, Kernel: 1, Stride: 2} # res3a_branch1
      - {Shape: 56x56x256, OutChannels: 128, Kernel: 1, Stride: 2, Activation: RELU} # res3a_branch2a
      - {Shape: 28x28x128, OutChannels: 128, Pad: 1, Activation: RELU} # res3a_branch2b
      - {Shape: 28x28x128, OutChannels: 512, Kernel: 1} # res3a_branch2c
      - {Shape: 28x28x512, OutChannels: 128, Kernel: 1, Activation: RELU} # res3b_branch2a
      - {Shape: 28x28x512, OutChannels: 1024, Kernel: 1, Stride: 2} # res4a_branch1
      - {Shape: 28x28x512, OutChannels: 256, Kernel: 1, Stride: 2, Activation: RELU} # res4a_branch2a
      - {Shape: 14x14x256, OutChannels: 256, Pad: 1, Activation: RELU} # res4a_branch2b
      - {Shape: 14x14x256, OutChannels: 1024, Kernel: 1} # res4a_branch2c
      - {Shape: 14x14x1024, OutChannels: 256, Kernel: 1, Activation: RELU} # res4b_branch2a
      - {Shape: 14x14x1024, OutChannels: 2048, Kernel: 1, Stride: 2} # res5a_branch1
      - {Shape: 14x14x1024, OutChannels: 512, Kernel: 1, Stride: 2, Activation: RELU} # res5a_branch2a
      - {Shape: 7x7x512, OutChannels: 512, Pad: 1, Activation: RELU} # res5a_branch2b
      - {Shape: 7x7x512, OutChannels: 2048, Kernel: 1} # res5a_branch2c
      - {Shape: 7x7x2048, OutChannels: 512, Kernel: 1, Activation: RELU} # res5b_branch2a
---
operator: FullyConnectedLayer
benchmark:
  ResNet50:
    - {Shape: 1x1x2048, OutChannels: 1000, Layout: NHWC} # fc1000
---
operator: PoolingLayer
benchmark:
  ResNet50:
    - {Shape: 112x112x64, Kernel: 3, Stride: 2, Rounding: CEIL, Layout: NHWC} # pool1
    - {Shape: 7x7x2048, Pool: AVG, Kernel: 7, Rounding: CEIL, Layout: NHWC} # pool5
---
operator: SoftmaxLayer
benchmark:
  ResNet50:
    - {Shape: 1000x1} # prob
