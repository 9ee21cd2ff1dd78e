"""ONNX's own node tests, put through `assay run`, check the references from outside."""

from dataclasses import dataclass
from math import prod
from pathlib import Path

import numpy as np
import onnx
import pytest
from conftest import WORKER
from onnx import helper, numpy_helper

NODES = Path("/usr/share/libonnx-testdata/data/node")
QUANTISED = {"uint8": "QASYMM8", "int8": "QASYMM8_SIGNED"}


@dataclass
class Node:
    type: str
    attributes: dict
    inputs: list
    outputs: list
    run: object  # (operator, params, inputs, output names) -> arrays


def sizes(values):
    return "x".join(str(value) for value in reversed(values))


def window(node, kernel):
    keys, image = node.attributes, node.inputs[0].shape[2:]
    strides = keys.get("strides", [1] * len(image))
    dilations = keys.get("dilations", [1] * len(image))
    pads = keys.get("pads", [0] * 2 * len(image))
    mode = keys.get("auto_pad", b"").decode()
    if mode.startswith("SAME"):
        places = node.outputs[0].shape[2:]
        ends = zip(places, strides, kernel, image, strict=True)
        totals = [(count - 1) * stride + taps - size for count, stride, taps, size in ends]
        before = [(total + (mode == "SAME_LOWER")) // 2 for total in totals]
        pads = before + [total - first for total, first in zip(totals, before, strict=True)]
    if len(image) == 1:
        kernel, strides, pads = [1, *kernel], [1, *strides], [0, pads[0], 0, pads[1]]
    pad = f"{pads[1]}x{pads[3]}x{pads[0]}x{pads[2]}"
    params = {"Kernel": sizes(kernel), "Stride": sizes(strides), "Pad": pad}
    return params | ({"Dilation": sizes(dilations)} if max(dilations) > 1 else {})


def activation(function, alpha=None):
    def apply(node):
        params = {"Function": function}
        params |= {"A": node.attributes.get("alpha", alpha)} if alpha else {}
        return node.run("ActivationLayer", params, {"src": node.inputs[0]})

    return apply


def clip(node):
    src, low, high = [*node.inputs, None, None][:3]
    limits = {"A": 1e30 if high is None else high, "B": -1e30 if low is None else low}
    return node.run("ActivationLayer", {"Function": "LU_BOUNDED_RELU", **limits}, {"src": src})


def pooling(node):
    keys, src = node.attributes, node.inputs[0]
    params = {"Pool": "AVG" if "Average" in node.type else "MAX"}
    if node.type.startswith("Global"):
        params["Global"] = True
    else:
        params |= window(node, keys["kernel_shape"])
        params["Rounding"] = "CEIL" if keys.get("ceil_mode") else "FLOOR"
        params["ExcludePadding"] = not keys.get("count_include_pad")
    params |= {"DataType": "QASYMM8"} if src.dtype == np.uint8 else {}
    return node.run("PoolingLayer", params, {"src": src[:, :, None] if src.ndim == 3 else src})


def convolution(node):
    src, weights = node.inputs
    params = window(node, weights.shape[2:]) | {"OutChannels": len(weights), "Bias": False}
    return node.run("ConvolutionLayer", params, {"src": src, "weights": weights})


def deconvolution(node):
    src, weights = node.inputs
    params = window(node, weights.shape[2:]) | {"OutChannels": weights.shape[1], "Bias": False}
    params["OutputPad"] = sizes(node.attributes.get("output_padding", [0]))
    return node.run("DeconvolutionLayer", params, {"src": src, "weights": weights})


def quantised_convolution(node):
    src, weights = node.inputs[0], node.inputs[3]
    params = window(node, weights.shape[2:]) | {"OutChannels": len(weights), "Bias": False}
    for whose, first in (("Input", 1), ("Weights", 4), ("Output", 6)):
        params[f"{whose}Scale"] = node.inputs[first].item()
        params[f"{whose}Offset"] = node.inputs[first + 1].item()
    params["DataType"] = "QASYMM8"
    return node.run("ConvolutionLayer", params, {"src": src, "weights": weights})


def gemm(node):
    keys, (a, b, *c) = node.attributes, node.inputs
    a, b = (a.T if keys.get("transA") else a), (b.T if keys.get("transB") else b)
    params = {"M": a.shape[-2], "N": b.shape[-1], "K": a.shape[-1], "Batches": prod(a.shape[:-2])}
    params |= {"Alpha": keys.get("alpha", 1), "Beta": keys.get("beta", 1) if c else 0}
    tensors = {"a": a.reshape(-1, 1, *a.shape[-2:]), "b": b.reshape(-1, 1, *b.shape[-2:])}
    tensors |= {"c": np.broadcast_to(c[0], node.outputs[0].shape)} if c else {}
    return node.run("GEMM", params, tensors)


def fully_connected(node):
    a, b = node.inputs
    params = {"OutChannels": b.shape[1], "Bias": False}
    return node.run("FullyConnectedLayer", params, {"src": a[:, :, None, None], "weights": b.T})


def integer_product(node):
    a, b, zero_a, zero_b = node.inputs
    params = {"M": len(a), "N": b.shape[1], "K": len(b)}
    params |= {"OffsetA": -zero_a.item(), "OffsetB": -zero_b.item()}
    return node.run("GEMMLowp", params, {"a": a, "b": b})


def quantisation(node):
    src, scale, zero = node.inputs
    params = {"Scale": scale.item(), "Offset": zero.item()}
    if node.type == "QuantizeLinear":
        params["OutType"] = QUANTISED[zero.dtype.name]
        return node.run("QuantizationLayer", params, {"src": src})
    params["DataType"] = QUANTISED[zero.dtype.name]
    return node.run("DequantizationLayer", params, {"src": src})


def batch_normalisation(node):
    tensors = dict(zip(["src", "gamma", "beta", "mean", "var"], node.inputs, strict=True))
    params = {"Epsilon": node.attributes.get("epsilon", 1e-5)}
    return node.run("BatchNormalizationLayer", params, tensors)


def response_normalisation(node):
    names = {"size": "Size", "alpha": "Alpha", "beta": "Beta", "bias": "Kappa"}
    params = {names[key]: value for key, value in node.attributes.items()}
    return node.run("NormalizationLayer", params, {"src": node.inputs[0]})


def softmax(node):
    src = node.inputs[0]
    axis = src.ndim - 1 - node.attributes.get("axis", -1) % src.ndim
    return node.run("SoftmaxLayer", {"Axis": axis}, {"src": src})


def pairwise(node):
    a, b = node.inputs
    params = {"BroadcastB": "HC"} if a.shape != b.shape else {}
    if node.type in ("Add", "Sum"):
        return node.run("ArithmeticAddition", params, {"a": a, "b": b})
    params["Operation"] = "PRODUCT" if node.type == "Mul" else "MAXIMUM"
    return node.run("ElementwiseLayer", params, {"a": a, "b": b})


def round_axis(array, axis):
    """Makes the axis an image's channels."""
    axis %= array.ndim
    return array.reshape(prod(array.shape[:axis]), array.shape[axis], 1, -1)


def concatenate(node):
    first, second = (round_axis(part, node.attributes["axis"]) for part in node.inputs)
    params = {"Shape1": sizes(second.shape)}
    return node.run("DepthConcatenateLayer", params, {"src": first, "src1": second})


def split(node):
    names = ["dst", "dst1", "dst2"][: len(node.outputs)]
    params = {"Outputs": len(names)} | ({"Cut1": node.inputs[1][0]} if node.inputs[1:] else {})
    src = round_axis(node.inputs[0], node.attributes.get("axis", 0))
    return node.run("SplitLayer", params, {"src": src}, names)


def reshape(node):
    return node.run(
        "ReshapeLayer", {"OutShape": sizes(node.outputs[0].shape)}, {"src": node.inputs[0]}
    )


def resize(node):
    is_linear = node.attributes["mode"] == b"linear"
    params = {"OutShape": sizes(node.outputs[0].shape[2:])}
    params["Interpolation"] = "BILINEAR" if is_linear else "NEAREST"
    return node.run("Scale", params, {"src": node.inputs[0]})


def plain(operator):
    return lambda node: node.run(operator, {}, {"src": node.inputs[0]})


# Each pattern leaves out what Assay's operator does not mean, such as volumes or dilated pooling.
COUNTERPARTS = [
    (activation("ABS"), "abs"),
    (activation("ELU", 1), "elu elu_default elu_example"),
    (activation("HARD_SWISH"), "hardswish"),
    (activation("LEAKY_RELU", 0.01), "leakyrelu*"),
    (activation("RELU"), "relu"),
    (activation("LOGISTIC"), "sigmoid*"),
    (activation("SOFT_RELU"), "softplus*"),
    (activation("SQRT"), "sqrt*"),
    (activation("TANH"), "tanh*"),
    (clip, "clip clip_example clip_inbounds clip_*tbounds clip_default_m??"),
    (
        pooling,
        "averagepool_[12]d_* global*pool* maxpool_1d_* maxpool_2d_[cpsu]* maxpool_2d_default",
    ),
    (convolution, "basic_conv_* conv_with_*"),
    (deconvolution, "convtranspose convtranspose_dilations convtranspose_pad*"),
    (quantised_convolution, "qlinearconv"),
    (gemm, "gemm_* matmul_?d"),
    (fully_connected, "matmul_2d"),
    (integer_product, "matmulinteger"),
    (quantisation, "quantizelinear dequantizelinear"),
    (batch_normalisation, "batchnorm_epsilon batchnorm_example"),
    (response_normalisation, "lrn*"),
    (softmax, "softmax_axis_? softmax_*_axis softmax_example softmax_large_number"),
    (pairwise, "add add_bcast add_uint8 sum_two_inputs mul mul_bcast max_float16 max_float32"),
    (concatenate, "concat_*"),
    (split, "split_equal_* split_variable_*"),
    (reshape, "reshape_reordered_* reshape_*ed_dims reshape_one_dim"),
    (resize, "resize_upsample_scales_linear resize_upsample_scales_nearest upsample_nearest"),
    (plain("FlattenLayer"), "flatten_axis1 flatten_default_axis"),
    (plain("Floor"), "floor*"),
    (plain("Copy"), "identity"),
    (plain("Transpose"), "transpose_all_permutations_1"),
]
# Later releases of ONNX add these: graphs of several nodes, and a dilation that pooling lacks.
NO_COUNTERPART = ("_expanded", "averagepool_2d_dilations")
CASES = [
    pytest.param(apply, folder, id=folder.name)
    for apply, patterns in COUNTERPARTS
    for folder in sorted({f for word in patterns.split() for f in NODES.glob(f"test_{word}")})
    if not any(part in folder.name for part in NO_COUNTERPART)
]


def test_the_node_tests_are_there():
    assert len(CASES) >= 120


def load(folder, kind):
    paths = sorted(folder.glob(f"test_data_set_0/{kind}_*.pb"))
    return [numpy_helper.to_array(onnx.load_tensor(str(path))) for path in paths]


@pytest.mark.parametrize(("apply", "folder"), CASES)
def test_the_reference_agrees_with_onnx(programs, apply, folder):
    def run(operator, params, inputs, outputs=("dst",)):
        for name, array in inputs.items():
            np.save(programs.folder / f"{name}.npy", np.ascontiguousarray(array))
        case = ":".join(f"{key}={value}" for key, value in params.items())
        files = [f"{name}={name}.npy" for name in (*inputs, *outputs)]
        outcome = programs.assay("run", f"{operator}@{case}", *files, f"--worker={WORKER}")
        assert outcome.status == 0, outcome.err
        return [np.load(programs.folder / f"{name}.npy") for name in outputs]

    (proto,) = onnx.load(folder / "model.onnx").graph.node
    given = iter(load(folder, "input"))
    inputs = [next(given) if name else None for name in proto.input]
    attributes = {each.name: helper.get_attribute_value(each) for each in proto.attribute}
    node = Node(proto.op_type, attributes, inputs, load(folder, "output"), run)
    for actual, expected in zip(apply(node), node.outputs, strict=True):
        assert actual.dtype == expected.dtype
        np.testing.assert_allclose(actual.ravel(), expected.ravel(), rtol=1e-5, atol=1e-6)
