# One token of a 7B language model of LLaMA's form (Touvron and others, 2023), after 1023 others:
# 4096 wide, with 32 heads of 128, a feed-forward width of 11008 and 32000 words.
operator: GEMM
benchmark:
  Decode7B:
    M: 1
    DataType: F16
    concat:
      - {N: 4096, K: 4096, ConstantB: true}  # queries, keys, values and attention's output
      - {N: 1024, K: 128, Batches: 32}       # attention scores
      - {N: 128, K: 1024, Batches: 32}       # their weighted values
      - {N: 11008, K: 4096, ConstantB: true} # gate and up
      - {N: 4096, K: 11008, ConstantB: true} # down
      - {N: 32000, K: 4096, ConstantB: true} # logits
---
operator: SoftmaxLayer
benchmark:
  Decode7B:
    - {Shape: 1024x32, Beta: 0.0883883, DataType: F16} # attention
    - {Shape: 32000}                                   # words
