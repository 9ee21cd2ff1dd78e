operator: Gaussian3x3
variant: separable
backend: CL
source: blur.cl
requires: BorderMode != CONSTANT and src.channels * src.batches == 1
defines: {WIDE: "roundup(src.width, 8)", HIGH: "roundup(src.height, 8)"}
scratch: {rows: src.count * 2}
run:
  - entry: filter_pass
    args: [image(src), {image: rows, format: r16ui, size: [src.width, src.height]},
           sampler(clamp_to_edge), [1, 2, 1], [[1, 0], 0]]
    global: [WIDE, HIGH]
    local: [8, 8]
  - entry: filter_pass
    args: [image(rows), image(dst), sampler(clamp_to_edge), [1, 2, 1], [[0, 1], 4]]
    global: [WIDE, HIGH]
    local: [8, 8]
