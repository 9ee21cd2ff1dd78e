operator: GEMM
variant: plain
backend: CPU
source: gemm.c
entry: gemm
args: [M, N, K, Batches, Alpha, a, a.stride, b, b.stride, Beta, c, c.stride, dst, dst.stride]
requires: DataType == F32
