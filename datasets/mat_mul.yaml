operator: MatMul
family: Matrix products
validation:
  Small:
    - zip: {M: [1, 3, 37], N: [67, 19, 45], K: [13, 101, 43]}
      TransposeA: [false, true]
      TransposeB: [false, true]
    - zip: {M: [1, 2, 37], N: [67, 19, 45], K: [13, 101, 43]}
      TransposeB: [false, true]
      DataType: [F16, BF16]
    - {M: 21, N: 18, K: [35, 290], TransposeA: true, TransposeB: [false, true], DataType: BF16}
    - {M: [1, 200], N: 69, K: 23, Batches: 2, TransposeB: [false, true], ConstantB: true, DataType: BF16}
    - {M: [1, 10], N: 69, K: 23, Batches: 3, TransposeB: [false, true], ConstantB: true}
    # Whole GPU tiles on aligned rows, and then a ragged edge each way.
    - {M: 68, N: 72, K: 36, TransposeA: true, TransposeB: true}
    # Several blocks of depth, and a sum that would stop growing in a narrow type.
    - {M: [1, 7], N: 19, K: 4099, TransposeB: true, DataType: [F16, BF16]}
    - {M: 26, N: 33, K: 1030, Batches: 2, TransposeA: true}
  Edges:
    - {M: 7, N: 19, K: 5, TransposeB: true}
  Large:
    mode: nightly
    concat:
      - {M: 1100, N: 1030, K: 1050, TransposeA: [false, true], TransposeB: [false, true], DataType: [F32, BF16]}
      - {M: [1, 3], N: 4099, K: 4097, TransposeB: [false, true], ConstantB: [false, true], DataType: [F16, BF16]}
      - {M: 420, N: 600, K: 1030, TransposeB: true, ConstantB: true, DataType: BF16}
      - {M: 130, N: 129, K: 65, Batches: 40, TransposeB: true, DataType: F16}
benchmark:
  Headline:
    - {M: 128, N: 3072, K: 768, TransposeB: true, ConstantB: true}                   # BERT-base feed-forward
    - {M: 128, N: 128, K: 64, Batches: 12, TransposeB: true}                         # its attention scores
    - {M: 128, N: 64, K: 128, Batches: 12}                                           # and their weighted values
    - {M: 197, N: 768, K: 768, TransposeB: true, ConstantB: true}                    # ViT-B projection
    - {M: 1500, N: 384, K: 384, TransposeB: true, ConstantB: true}                   # Whisper tiny projection
    - {M: 768, N: 768, K: 128, TransposeA: true}                                     # a gradient of BERT's weights
    - {M: 1, N: 8192, K: 2048, TransposeB: true, ConstantB: true, DataType: [F32, F16, BF16]} # 1B decode
    - {M: 128, N: 2048, K: 2048, TransposeB: true, ConstantB: true, DataType: [F16, BF16]}    # 1B prefill
