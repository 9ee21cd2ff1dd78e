operator: Sobel
variant: sound
backend: CPU
source: sobel.c
entry: sobel
args: [src.width, src.height, src, dx, dy]
requires: Size == 7 and BorderMode == REPLICATE and Shape.channels * Shape.batches == 1
---
operator: Sobel
variant: sound
backend: CL
source: sobel.cl
entry: sobel
args: [src.width, src.height, src, dx, dy]
global: ["roundup(src.width, 8)", src.height]
local: [8, 1]
requires: Size == 7 and BorderMode == REPLICATE and Shape.channels * Shape.batches == 1
---
operator: Sobel
variant: sound
backend: GLES
source: sobel.comp
buffers: {0: src, 1: dx, 2: dy}
uniforms: {width: src.width, height: src.height}
global: [src.width, src.height]
requires: Size == 7 and BorderMode == REPLICATE and Shape.channels * Shape.batches == 1
---
operator: Sobel
variant: sound
backend: CUDA
source: sobel.cu
entry: sobel
args: [src.width, src.height, src, dx, dy]
global: ["roundup(src.width, 8)", src.height]
local: [8, 1]
requires: Size == 7 and BorderMode == REPLICATE and Shape.channels * Shape.batches == 1
