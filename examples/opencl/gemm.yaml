operator: GEMM
variant: two_launches
backend: CL
source: gemm.cl
requires: DataType == F32 and Alpha == 1 and Beta == 0 and Batches == 1
scratch: {at: M * K * 4}
run:
  - {entry: transpose, args: [M, K, a, at], global: [K, M]}
  - {entry: multiply, args: [M, N, K, at, b, dst], global: [N, M]}
