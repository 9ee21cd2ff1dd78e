operator: Floor
sets:
  Widths: {from: 4, to: 16, times: 2}
validation:
  Mine:
    - {Shape: {width: $Widths, height: 3}}
    - zip: {Shape: [5x2, 7x1x2], DataType: [F32, F16]}
benchmark:
  Mine: {Shape: 64x4}
