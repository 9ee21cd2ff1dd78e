operator: ActivationLayer
variant: texture
backend: GLES
source: leaky_relu.comp
uniforms:
  source: {image3d: src, pack: C}
  destination: {image3d: dst, pack: C}
  size: [src.width, src.height]
  slope: A
global: [src.width, src.height, "ceildiv(src.channels, 4) * src.batches"]
requires: DataType == F32 and Function == LEAKY_RELU
