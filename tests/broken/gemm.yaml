operator: GEMM
variant: sound
backend: CPU
source: gemm.c
entry: gemm
args: [M, N, K, Alpha, Beta, a, a.stride, b, b.stride, c, c.stride, dst, dst.stride]
tile: [4, 1, 1]
requires: DataType == F32 and Batches == 1
---
operator: GEMM
variant: sound
backend: CL
source: gemm.cl
entry: gemm
args: [M, N, K, Alpha, Beta, a, [a.offset, a.stride], b, [b.offset, b.stride],
       c, [c.offset, c.stride], dst, [dst.offset, dst.stride]]
global: ["roundup(N, 8)", "roundup(M, 2)"]
local: [8, 2]
tile: [8, 2, 1]
requires: DataType == F32 and Batches == 1
---
operator: GEMM
variant: sound
backend: GLES
source: gemm.comp
buffers: {0: a, 1: b, 2: c, 3: dst}
uniforms: {m: M, n: N, k: K, alpha: Alpha, beta: Beta,
           a_at: [a.offset, a.stride], b_at: [b.offset, b.stride],
           c_at: [c.offset, c.stride], dst_at: [dst.offset, dst.stride]}
global: [N, M]
tile: [8, 2, 1]
requires: DataType == F32 and Batches == 1
---
operator: GEMM
variant: sound
backend: CUDA
source: gemm.cu
entry: gemm
args: [M, N, K, Alpha, Beta, a, [a.offset, a.stride], b, [b.offset, b.stride],
       c, [c.offset, c.stride], dst, [dst.offset, dst.stride]]
global: ["roundup(N, 8)", "roundup(M, 2)"]
local: [8, 2]
tile: [8, 2, 1]
requires: DataType == F32 and Batches == 1
