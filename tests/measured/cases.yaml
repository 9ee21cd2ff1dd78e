# The cases on which tools/measure/bounds holds kernels to measured bounds: short sums and long ones.
operator: GEMM
validation:
  Short: {M: 9, N: 35, K: 3, Alpha: -0.3, Beta: 1.7}
  Long: {M: 7, N: 19, K: 300}
---
operator: FullyConnectedLayer
validation:
  Short: {Shape: 5x1x1x3, OutChannels: 19}
  Long: {Shape: 4099, OutChannels: 3}
---
operator: DirectConvolutionLayer
validation:
  Short: {Shape: 13x7x1, OutChannels: 3}
  Long: {Shape: 9x6x16, OutChannels: 4, Kernel: 5}
---
operator: PoolingLayer
validation:
  Short: {Shape: 19x9x2, Pool: [AVG, L2], Kernel: 3}
  Long: {Shape: 33x32, Pool: AVG, Kernel: 31}
---
operator: BatchNormalizationLayer
validation:
  Short: {Shape: 37x3x9}
---
operator: L2NormalizeLayer
validation:
  Short: {Shape: 13x9}
  Long: {Shape: 65536}
---
operator: MeanStdDev
validation:
  Short: {Shape: 13x3}
  Long: {Shape: 256x256}
---
operator: SoftmaxLayer
validation:
  Short: {Shape: 13x9, Beta: [1, 0.37]}
  Long: {Shape: 4099}
---
operator: ActivationLayer
validation:
  Short: {Shape: 1031, Function: [LOGISTIC, TANH, SOFT_RELU]}
---
operator: NormalizationLayer
validation:
  Short: {Shape: 19x3x9, Alpha: 0.7}
