# BERT-base (Devlin and others, 2018), on 128 tokens: 768 wide, with 12 heads of 64.
operator: GEMM
benchmark:
  BERTBase:
    - {M: 128, N: 768, K: 768, ConstantB: true}  # queries, keys, values and attention's output
    - {M: 128, N: 128, K: 64, Batches: 12}       # attention scores
    - {M: 128, N: 64, K: 128, Batches: 12}       # their weighted values
    - {M: 128, N: 3072, K: 768, ConstantB: true} # feed-forward, out
    - {M: 128, N: 768, K: 3072, ConstantB: true} # and back
    - {M: 1, N: 768, K: 768, ConstantB: true}    # pooler
---
operator: SoftmaxLayer
benchmark:
  BERTBase: {Shape: 128x128x12, Beta: 0.125}
