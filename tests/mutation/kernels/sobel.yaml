operator: Sobel
variant: plain
backend: CPU
source: sobel.c
entry: sobel
args: [src, src.stride, src.width, src.height, src.channels * src.batches, Size,
       BorderMode == CONSTANT, BorderValue, dx, dx.stride, dy, dy.stride]
requires: Size < 7
