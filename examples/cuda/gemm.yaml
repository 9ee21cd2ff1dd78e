# A template's instance, launched by Assay.
operator: GEMM
variant: tiles
backend: CUDA
source: gemm.cu
entry: multiply<SIDE>
tune: {SIDE: [16, 8, 32]}
args: [M, N, K, a, b, dst, [a.stride, b.stride, dst.stride]]
global: [N, M]
local: [SIDE, SIDE]
requires: DataType == F32 and Alpha == 1 and Beta == 0 and Batches == 1
---
# The same kernel, launched by host code.
operator: GEMM
variant: tiles_from_host
backend: CUDA
source: gemm.cu
run: |
  const dim3 blocks((N + 15) / 16, (M + 15) / 16);
  const Strides strides = {int(a_stride), int(b_stride), int(dst_stride)};
  multiply<16><<<blocks, dim3(16, 16), 0, stream>>>(M, N, K, a, b, dst, strides);
requires: DataType == F32 and Alpha == 1 and Beta == 0 and Batches == 1 and M < 1000000
