operator: IntegralImage
variant: plain
backend: CPU
source: integral_image.c
entry: integral_image
args: [src, src.stride, dst, dst.stride, src.width, src.height, src.channels * src.batches]
