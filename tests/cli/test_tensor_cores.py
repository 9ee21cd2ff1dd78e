"""The kernels for NVIDIA's tensor cores, at tilings and shapes that no quick suite reaches."""

import pytest
from manifests import assert_passes, need

TILINGS = [
    *(f"Rows={rows} Columns={columns}" for rows in (64, 128) for columns in (64, 128, 192, 256)),
    "Slices=2 Stages=8",
    "Slices=8",
    "Columns=128 Slices=4",
    "Rows=128 Columns=128 Slices=2",
]
LAYER = "ConvolutionLayer@DataType=F16:Activation=LEAKY_RELU:A=0.1"
PRODUCTS = [
    "GEMM@M=130:N=264:K=520:Batches=2:Alpha=0.5:Beta=2:DataType=F16",
    "MatMul@M=131:N=263:K=517:TransposeA=true:TransposeB=true:DataType=BF16",
    f"{LAYER}:Layout=NHWC:Shape=13x11x128x2:OutChannels=272:Groups=2:Pad=1x2x0x1",
    f"{LAYER}:Layout=NCHW:Shape=13x11x20x2:OutChannels=70:Kernel=5:Pad=2",
]
SHAPES = [
    # More tiles than blocks, in several bands.
    "MatMul@M=9001:N=520:K=72:TransposeB=true:DataType=F16",
    "MatMul@M=3:N=520:K=200:DataType=BF16",
    f"{LAYER}:Layout=NHWC:Shape=97x95x40x3:OutChannels=72:Kernel=2x1",
    f"{LAYER}:Layout=NHWC:Shape=97x95x3x5:OutChannels=24:Pad=1",
    # Windows that the copy engine walks, and two that are past its limits.
    f"{LAYER}:Layout=NHWC:Shape=29x23x64x2:OutChannels=16:Kernel=2x3:Stride=3x2:Dilation=2x3:Pad=4",
    f"{LAYER}:Layout=NHWC:Shape=5x4x72:OutChannels=16:Kernel=5x4",
    f"{LAYER}:Layout=NHWC:Shape=135x3x64:OutChannels=16:Kernel=2:Dilation=126x1:Stride=8x1",
    f"{LAYER}:Layout=NHWC:Shape=135x3x64:OutChannels=16:Kernel=2:Dilation=130x1",
    f"{LAYER}:Layout=NHWC:Shape=29x3x64:OutChannels=16:Stride=9x1",
    "Attention@Queries=140:Keys=270:Heads=36:KVHeads=9:Batches=2:HeadSize=72:Causal=true:DataType=F16",
    "Attention@Queries=130:Keys=140:Heads=70:KVHeads=70:HeadSize=16:Mask=true:DataType=BF16",
    "Attention@Queries=70:Keys=400:HeadSize=256:Mask=true:Causal=true:DataType=F16",
    "Attention@Queries=70:Keys=200:Heads=2:HeadSize=131:DataType=BF16",
]


def assert_wgmma_passes(programs, cases, *flags):
    need("CUDA")
    flags += tuple(f"--case={case}" for case in cases)
    outcome = programs.validation("--filter=/wgmma/", *flags)
    if all("lacks sm_90a" in test.get("reason", "") for test in outcome.tests.values()):
        pytest.skip("needs an sm_90 GPU")
    assert_passes(outcome, len(cases))


@pytest.mark.parametrize("tiling", TILINGS)
def test_each_tiling_passes(programs, tiling):
    assert_wgmma_passes(programs, PRODUCTS, f"--tuning={tiling}")


def test_each_way_of_fetching_passes(programs):
    assert_wgmma_passes(programs, SHAPES)
