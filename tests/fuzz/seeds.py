"""Writes the tests' models into a folder, for the fuzzer to start from."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

import networks
import test_time_caffe as caffe
import test_time_onnx as onnx

WEIGHTS = {"c": [networks.normal(2, 1, 3, 1), networks.normal(2)]}
SEEDS = [
    *(text.encode() for text, _, _ in caffe.MODELS.values()),
    (caffe.DIMS + caffe.OLD_BODY).encode(),
    (caffe.PLAIN + caffe.TRAINING_ONLY).encode(),
    *(b"\1" + networks.caffemodel(WEIGHTS, old) for old in (False, True)),
    *(build().proto().SerializeToString() for build in onnx.MODELS),
]

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for index, seed in enumerate(SEEDS):
    (folder / f"seed{index}").write_bytes(seed)
