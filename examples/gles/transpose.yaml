operator: Transpose
variant: shared
backend: GLES
source: transpose.comp
defines: {TILE: 8}
buffers: {0: src, 1: dst}
uniforms: {size: [src.width, src.height], src_pitch: src.stride, dst_pitch: dst.stride}
global: [src.width, src.height]
tile: [TILE, TILE]
requires: DataType == F32 and src.channels * src.batches == 1
