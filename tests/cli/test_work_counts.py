"""`bytes` is what an operator must touch. The expected values are counted here, pixel by pixel."""

import itertools

import numpy as np
import pytest
from conftest import WORKER
from networks import HOST, input_layer, layer, time_model

QUICKLY = (f"--worker={WORKER}", "--iterations=1")


def run(programs, *cases, flags=(), kernel="CPU/.*/reference"):
    named = [f"--case={case}" for case in cases]
    outcome = programs.benchmark(*QUICKLY, f"--filter=^{kernel}/", *named, *flags)
    assert outcome.status == 0, outcome.out + outcome.err
    return list(outcome.tests.values())


def save(programs, name, array):
    np.save(programs.folder / f"{name}.npy", array)
    return f"--input={name}={name}.npy"


WEIGHTED = "OutChannels=2:Bias=false"
BYTES = {
    "Scale@Shape=192x108:OutShape=16x9:Interpolation=NEAREST": 4 * (144 + 144),
    "Scale@Shape=192x108:OutShape=16x9:Interpolation=BILINEAR": 4 * (4 * 144 + 144),
    "Scale@Shape=48x27:OutShape=16x9:Interpolation=BILINEAR": 4 * (144 + 144),  # on whole pixels
    "Scale@Shape=192x108:OutShape=16x9:Interpolation=AREA": 4 * (192 * 108 + 144),
    "Scale@Shape=16x108:OutShape=32x9:Interpolation=NEAREST": 4 * (16 * 9 + 32 * 9),
    "PoolingLayer@Shape=32x32x3:Kernel=2:Stride=8:Layout=NHWC": 4 * 3 * (64 + 16),
    "PoolingLayer@Shape=9x9:Kernel=2:Stride=2": 4 * (64 + 16),
    "PoolingLayer@Shape=9x9:Kernel=2:Stride=2:Rounding=CEIL": 4 * (81 + 25),
    f"ConvolutionLayer@Shape=8x8x3:Kernel=1:Stride=2:{WEIGHTED}": 4 * (48 + 6 + 32),
    f"DirectConvolutionLayer@Shape=8x1x3:Kernel=3:Pad=1:{WEIGHTED}": 4 * (24 + 18 + 16),
    "DepthwiseConvolutionLayer@Shape=8x8x3:Kernel=1:Stride=4:Bias=false": 4 * (12 + 3 + 12),
    f"DepthwiseSeparableConvolutionLayer@Shape=8x8x3:Kernel=1:Stride=4:{WEIGHTED}": 4 * (21 + 8),
    f"LocallyConnectedLayer@Shape=2x2:Kernel=3:Pad=1:{WEIGHTED}": 4 * (4 + 32 + 8),
    f"DeconvolutionLayer@Shape=8x8:Kernel=2:Stride=2:Pad=4:{WEIGHTED}": 4 * (16 + 8 + 128),
    "GEMM@M=2:N=3:K=5:Beta=0": 4 * (10 + 15 + 6),
    "GEMM@M=2:N=3:K=5:Beta=1": 4 * (10 + 15 + 6 + 6),
    "ColorConvert@Shape=16x8:From=NV12:To=GREY": 128 + 128,
    "ColorConvert@Shape=16x8:From=YUYV:To=GREY": 128 + 128,
    "ColorConvert@Shape=16x8:From=NV12:To=RGB": 192 + 384,
    "ColorConvert@Shape=16x8:From=RGBA:To=RGB": 384 + 384,
    "ActivationLayer@Shape=64:InPlace=true": 4 * 64,
    "Erode@Shape=16x4:BorderMode=UNDEFINED": 64 + 14 * 2,
    "HOGDescriptor@Shape=23x23": 17 * 17 + 4 * 36,
    "FastCorners@Shape=4x4:Capacity=100000": 16 + 4,
}


@pytest.mark.parametrize("case", BYTES)
def test_only_what_the_outputs_depend_on_is_counted(programs, case):
    (test,) = run(programs, case)
    assert test["bytes"] == BYTES[case]


def test_a_window_counts_each_pixel_under_it_once(programs):
    expected = {}
    for size, taps, stride, dilation, pad in itertools.product(
        (19, 24), (1, 2, 5), (1, 2, 3, 4, 6), (1, 2, 3, 4), (0, 3)
    ):
        places = (size + 2 * pad - (taps - 1) * dilation - 1) // stride + 1
        pixels = {p * stride + t * dilation - pad for p in range(places) for t in range(taps)}
        window = f"Kernel={taps}x1:Stride={stride}x1:Dilation={dilation}x1:Pad={pad}x{pad}x0x0"
        inside = len(pixels & set(range(size)))
        expected[f"Im2Col@Shape={size}:{window}"] = 4 * (inside + places * taps)
    assert [test["bytes"] for test in run(programs, *expected)] == list(expected.values())


def test_validation_gives_the_same_bytes(programs):
    case, expected = next(iter(BYTES.items()))
    outcome = programs.validation(f"--worker={WORKER}", f"--case={case}", f"--filter=^{HOST}/")
    assert {test["bytes"] for test in outcome.tests.values()} == {expected}


@pytest.mark.parametrize(
    ("settings", "x", "pixels"),
    [
        ("Interpolation=NEAREST", 2.5, 1),
        ("Interpolation=BILINEAR", 2.5, 2),
        ("BorderMode=CONSTANT", -7, 0),
        ("BorderMode=REPLICATE", -7, 1),
    ],
)
def test_a_map_decides_what_is_read(programs, settings, x, pixels):
    maps = [
        save(programs, name, np.full((8, 16), at, "f4"))
        for name, at in (("map_x", x), ("map_y", 3))
    ]
    (test,) = run(programs, f"Remap@Shape=16x8:{settings}", flags=maps)
    assert test["bytes"] == pixels + 128 * (4 + 4 + 1)


def test_a_matrix_decides_what_is_read(programs):
    zoom = save(programs, "matrix", np.array([[0.25, 0, 0], [0, 0.25, 0]], "f4"))
    (test,) = run(programs, "WarpAffine@Shape=16x8:Interpolation=NEAREST", flags=[zoom])
    assert test["bytes"] == 4 * 2 + 24 + 128


def test_regions_that_overlap_are_counted_once(programs):
    regions = save(programs, "regions", np.array([[0, 0, 0, 4, 4], [0, 2, 2, 6, 6]], "u2"))
    case = "ROIPoolingLayer@Shape=32x32x3x2:Regions=2:Pooled=2:SpatialScale=1"
    (test,) = run(programs, case, flags=[regions])
    assert test["bytes"] == 4 * 3 * (16 + 16 - 4) + 20 + 4 * 3 * 2 * 4


def test_optical_flow_reads_only_round_its_points(programs):
    points = save(programs, "points", np.array([[64, 64], [-5, 0]], "f4"))
    (test,) = run(programs, "OpticalFlow@Shape=128x128:Points=2:Window=5:Levels=2", flags=[points])
    assert test["bytes"] == 2 * 12 * 12 + 16 + 16 + 2


@pytest.mark.parametrize(("capacity", "entries"), [(1000, 1 + 31), (8, 1 + 8)])
def test_a_list_counts_the_entries_that_it_holds(programs, capacity, entries):
    image = np.zeros((4, 8), "u1")
    image[1, 1] = 9
    case = f"MinMaxLocation@Shape=8x4:DataType=U8:Capacity={capacity}"
    (test,) = run(programs, case, flags=[save(programs, "src", image)])
    assert test["bytes"] == 32 + 2 * (1 + 4) + 8 * entries


def test_winograd_says_whose_flops_it_shows_and_is_held_to_its_own(programs):
    case = "--case=ConvolutionLayer@Shape=14x14x64:OutChannels=64:Kernel=3"
    outcome = programs.benchmark(*QUICKLY, case, f"--filter=^{HOST}/.*/(gemm|winograd)")
    rows = {test["variant"]: test for test in outcome.tests.values()}
    peak = outcome.results["machine"]["limits"]["CPU"]["gflops"]
    for variant, share in (("gemm", 1), ("winograd_2x2", 16 / 36), ("winograd_4x4", 36 / 144)):
        test = rows[variant]
        assert test["flops"] == 2 * 12 * 12 * 64 * 64 * 9
        assert test.get("share_computed", 1) == pytest.approx(share)
        assert ("those of the direct sum" in " ".join(test["infos"])) == (share < 1)
        if test["roofline"]["bound"] == "arithmetic":
            least = test["roofline"]["share"] * test["time_ns"]["median"]
            assert least == pytest.approx(share * test["flops"] / peak, rel=1e-3)


def test_taps_in_the_padding_are_not_held_against_the_limit(programs):
    case = "ConvolutionLayer@Shape=8x1x4:OutChannels=4:Kernel=3:Pad=1"
    (test,) = run(programs, case, kernel=f"{HOST}/.*/gemm")
    assert test["share_computed"] == pytest.approx(22 / 72)
    assert "direct sum" not in " ".join(test["infos"])


def test_a_network_counts_what_its_layers_touch(programs):
    pooling = "pooling_param { pool: MAX kernel_size: 1 stride: 2 }"
    text = input_layer(1, 1, 9, 9) + layer("p", "Pooling", "data", pooling)
    net = programs.write("net.prototxt", text + layer("s", "Sigmoid", "p", tops="p"))
    counts = {test["layer"]: test["bytes"] for test in time_model(programs, net).tests.values()}
    assert (counts["p"], counts["s"]) == (4 * (25 + 25), 4 * 25)
