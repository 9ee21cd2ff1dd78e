operator: Floor
variant: sound
backend: CPU
source: floor.c
entry: floor_all
args: [src.count, src, dst]
requires: DataType == F32
---
operator: Floor
variant: sound
backend: CL
source: floor.cl
entry: floor_all
args: [src.count, src, dst]
global: ["roundup(src.count, 512)"]
local: [512]
requires: DataType == F32
---
operator: Floor
variant: sound
backend: GLES
source: floor.comp
buffers: {0: src, 1: dst}
uniforms: {count: src.count}
global: [src.count]
requires: DataType == F32
---
operator: Floor
variant: sound
backend: CUDA
source: floor.cu
entry: floor_all
args: [src.count, src, dst]
global: ["roundup(src.count, 512)"]
local: [512]
requires: DataType == F32
