operator: SoftmaxLayer
variant: sound
backend: CPU
source: softmax.c
entry: softmax
args: [src.width, src.count / src.width, src, dst]
requires: DataType == F32 and Axis == 0 and Beta == 1
---
operator: SoftmaxLayer
variant: sound
backend: CL
source: softmax.cl
entry: softmax
args: [src.width, src, dst]
global: [src.count / src.width]
local: [1]
requires: DataType == F32 and Axis == 0 and Beta == 1
---
operator: SoftmaxLayer
variant: sound
backend: GLES
source: softmax.comp
buffers: {0: src, 1: dst}
uniforms: {width: src.width}
global: [src.count / src.width]
requires: DataType == F32 and Axis == 0 and Beta == 1
---
operator: SoftmaxLayer
variant: sound
backend: CUDA
source: softmax.cu
entry: softmax
args: [src.width, src, dst]
global: [src.count / src.width]
local: [1]
requires: DataType == F32 and Axis == 0 and Beta == 1
