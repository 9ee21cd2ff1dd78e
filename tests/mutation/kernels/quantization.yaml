operator: QuantizationLayer
variant: plain
backend: CPU
source: quantization.c
entry: quantization
args: [src, src.stride, dst, dst.stride, src.width, src.count / src.width, Scale, Offset,
       OutType == QASYMM8_SIGNED]
requires: DataType == F32
