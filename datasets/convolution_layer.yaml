operator: ConvolutionLayer
validation:
  Small:
    - {Shape: [7x7x3, 9x5x4x2], OutChannels: 5, Pad: 1, Layout: $Layouts, DataType: $RealTypes}
    - {Shape: 9x5x4, OutChannels: 6, Groups: 2, DataType: $QuantisedTypes}
