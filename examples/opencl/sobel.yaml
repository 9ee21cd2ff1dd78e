operator: Sobel
variant: sampled
backend: CL
source: sobel.cl
entry: sobel
args: [image(src), dx, dx.stride, dy, dy.stride]
global: ["roundup(src.width, 16)", "roundup(src.height, 4)"]
local: [16, 4]
tile: [16, 4]
requires: Size == 3 and BorderMode != CONSTANT and src.channels * src.batches == 1
