operator: Fir
validation:
  Small: {Shape: $SmallShapes, Length: [1, 5, 33]}
  Edges: {Shape: 5x2, Length: 3}
  Large: {mode: nightly, Shape: $Large2D}
benchmark:
  Headline: {Shape: 4096x64, Length: [16, 128]}
