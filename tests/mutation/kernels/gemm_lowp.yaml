operator: GEMMLowp
variant: plain
backend: CPU
source: gemm_lowp.c
entry: gemm_lowp
args: [M, N, K, a, a.stride, OffsetA, b, b.stride, OffsetB, OutputStage == FIXED_POINT, Bias, bias,
       Multiplier, Shift, OutputOffset, Min, Max, dst, dst.stride]
requires: DataType == QASYMM8
