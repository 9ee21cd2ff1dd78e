operator: GEMM
variant: packed
backend: CPU
source: [gemm_4x8.c, pack.c, gemm.h]
requires: DataType == F32 and ConstantB and Alpha == 1 and Beta == 0 and Batches == 1
tile: [8, 4]
keep: {packed: "packed_size(N, K)"}
prepare: pack_b(N, K, b, b_stride, packed);
run: |
  const struct limits open = {-INFINITY, INFINITY};
  for (int m = 0; m < M; m += 4)
      gemm_4x8(M - m < 4 ? M - m : 4, N, K, a + m * a_stride, a_stride, packed,
               dst + m * dst_stride, dst_stride, &open);
