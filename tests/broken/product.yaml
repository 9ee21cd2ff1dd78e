operator: GEMM
variant: sound
backend: CPU
source: product.c
entry: gemm
flags: -O3
args: [M, N, K, Alpha, Beta, a, b, c, dst]
requires: DataType == F32 and Batches == 1
