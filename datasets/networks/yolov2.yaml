# YOLOv2 (Redmon and Farhadi, 2016), for 80 classes, on one 416x416 image.
operator: ConvolutionLayer
benchmark:
  YOLOv2:
    Layout: NHWC
    concat:
      - {Shape: 416x416x3, OutChannels: 32, Pad: 1, Activation: LEAKY_RELU, A: 0.1} # conv1
      - {Shape: 208x208x32, OutChannels: 64, Pad: 1, Activation: LEAKY_RELU, A: 0.1} # conv2
      - {Shape: 104x104x64, OutChannels: 128, Pad: 1, Activation: LEAKY_RELU, A: 0.1} # conv3
      - {Shape: 104x104x128, OutChannels: 64, Kernel: 1, Activation: LEAKY_RELU, A: 0.1} # conv4
      - {Shape: 52x52x128, OutChannels: 256, Pad: 1, Activation: LEAKY_RELU, A: 0.1} # conv6
      - {Shape: 52x52x256, OutChannels: 128, Kernel: 1, Activation: LEAKY_RELU, A: 0.1} # conv7
      - {Shape: 26x26x256, OutChannels: 512, Pad: 1, Activation: LEAKY_RELU, A: 0.1} # conv9
      - {Shape: 26x26x512, OutChannels: 256, Kernel: 1, Activation: LEAKY_RELU, A: 0.1} # conv10
      - {Shape: 13x13x512, OutChannels: 1024, Pad: 1, Activation: LEAKY_RELU, A: 0.1} # conv14
      - {Shape: 13x13x1024, OutChannels: 512, Kernel: 1, Activation: LEAKY_RELU, A: 0.1} # conv15
      - {Shape: 13x13x1024, OutChannels: 1024, Pad: 1, Activation: LEAKY_RELU, A: 0.1} # conv19
      - {Shape: 26x26x512, OutChannels: 64, Kernel: 1, Activation: LEAKY_RELU, A: 0.1} # conv21
      - {Shape: 13x13x1280, OutChannels: 1024, Pad: 1, Activation: LEAKY_RELU, A: 0.1} # conv22
      - {Shape: 13x13x1024, OutChannels: 425, Kernel: 1} # conv23
---
operator: DepthConcatenateLayer
benchmark:
  YOLOv2:
    - {Shape: 13x13x256, Shape1: 13x13x1024, Layout: NHWC} # route
---
operator: PoolingLayer
benchmark:
  YOLOv2:
    Layout: NHWC
    concat:
      - {Shape: 416x416x32, Stride: 2} # pool1
      - {Shape: 208x208x64, Stride: 2} # pool2
      - {Shape: 104x104x128, Stride: 2} # pool3
      - {Shape: 52x52x256, Stride: 2} # pool4
      - {Shape: 26x26x512, Stride: 2} # pool5
