operator: WarpAffine
family: Image warps and pyramids
validation:
  Small:
    - {Shape: $SmallShapes, Interpolation: [NEAREST, BILINEAR]}
    - Shape: [1x1, 1x9, 2x1, 67x35, 9x5x3]
      Interpolation: [NEAREST, BILINEAR]
      BorderMode: CONSTANT
      BorderValue: 201
    - {Shape: 27x13, Interpolation: [NEAREST, BILINEAR], BorderMode: UNDEFINED}
    - {Shape: 37x31, Interpolation: [NEAREST, BILINEAR], Angle: [0, 90, -135, 180]}
    # Tiles of a GPU kernel that lie within the image, as well as on its border.
    - {Shape: 203x197, BorderMode: CONSTANT, BorderValue: 201}
  Edges:
    - {Shape: 19x3, Interpolation: NEAREST}
    - {Shape: 19x3, BorderMode: CONSTANT, BorderValue: 7}
  Large:
    mode: nightly
    zip:
      Shape: [640x480, $Large2D, $Huge2D, 70001x3, 3x70001]
      Interpolation: [NEAREST, BILINEAR, NEAREST, BILINEAR, BILINEAR, NEAREST]
      BorderMode: [REPLICATE, CONSTANT, CONSTANT, REPLICATE, CONSTANT, REPLICATE]
  Turns:
    mode: nightly
    Interpolation: [NEAREST, BILINEAR]
    zip: {Shape: [1024x516, 1021x517, 260x200x2], Angle: [-45, 90, 170]}
benchmark:
  Headline: {Shape: 1920x1080, Interpolation: [NEAREST, BILINEAR], BorderMode: CONSTANT}
  VGA: {Shape: 640x480, Interpolation: [NEAREST, BILINEAR], BorderMode: CONSTANT}
  Frames:
    mode: nightly
    Shape: $LargeFrames
    Interpolation: [NEAREST, BILINEAR]
    BorderMode: [CONSTANT, REPLICATE]
  Angles:
    mode: nightly
    Shape: 1920x1080
    Interpolation: [NEAREST, BILINEAR]
    Angle: [0, 45, 90, 180]
