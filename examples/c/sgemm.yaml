operator: GEMM
variant: blas
backend: CPU
source: sgemm.c
entry: sgemm
flags: -O3
# Read as column-major, each of Assay's matrices is its own transpose, and dst' = b' * a'.
args: [N, M, K, Alpha, b, b.stride, a, a.stride, Beta, dst, dst.stride]
init: {dst: c}
requires: DataType == F32 and Batches == 1
