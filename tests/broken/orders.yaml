# Sums on both sides of the length at which the bound for random data takes over, and long ones.
operator: GEMM
validation:
  Sums:
    - {M: 8, N: 16, K: [1, 2, 3, 7, 14, 15, 31, 64, 300], zip: {Alpha: [1, -0.3], Beta: [0, 1.7]}}
    - {M: 2, N: 4, K: [1031, 4099, 25088]}
---
operator: SoftmaxLayer
validation:
  Sums:
    - {Shape: [1x8, 2x64, 3x64, 10x32, 67x8], Beta: [1, 2.7]}
    - {Shape: [1000x2, 4501x1]}
