"""`assay import` on GGUF files and detectors, and as plain products."""

import re
import subprocess

import cv2
import gguf
import numpy as np
import pytest
from conftest import BUILD, WORKER
from networks import OnnxModel, input_layer, layer, normal, time_model

pytestmark = pytest.mark.sanitized
TYPES = gguf.GGMLQuantizationType


def write_gguf(
    path, down="Q6_K", window=None, in_a_part=0, architecture="llama", epsilon=1e-6, more=None
):
    """Only the header: a reader that went further would find the file cut short."""
    writer = gguf.GGUFWriter(path, architecture, split_max_tensors=in_a_part)
    writer.add_context_length(300)
    writer.add_embedding_length(256)
    writer.add_head_count(4)
    writer.add_head_count_kv([2, 2])
    writer.add_layer_norm_rms_eps(epsilon)
    writer.add_rope_freq_base(5e5)
    if window:
        writer.add_sliding_window(window)
    writer.add_token_list(["a", "b" * 5000])
    tensors = {"token_embd": (1000, 256, "Q8_0"), "output_norm": (256, "F32")}
    for block in ("blk.0", "blk.1"):
        tensors |= {f"{block}.attn_q": (256, 256, "Q4_0"), f"{block}.attn_k": (128, 256, "F16")}
        tensors |= {f"{block}.ffn_gate": (512, 256, "Q4_K"), f"{block}.ffn_down": (256, 512, down)}
    for name, (*shape, kind) in (tensors | (more or {})).items():
        writer.add_tensor_info(f"{name}.weight", shape, np.dtype("f4"), 32, TYPES[kind])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    writer.close()
    return path


def cases(dataset):
    return [
        line[7 : line.index("}")] for line in dataset.splitlines() if line.startswith("    - {")
    ]


def test_a_gguf_file_gives_its_layers_at_decode_and_prefill(programs):
    path = write_gguf(programs.folder / "tiny.gguf")
    outcome = programs.assay("import", path, "--dim=tokens=9", f"-o{programs.folder}/tiny.yaml")
    assert outcome.status == 0, outcome.err
    dataset = (programs.folder / "tiny.yaml").read_text()
    assert '"tinyDecode"' in dataset and '"tinyPrefill"' in dataset
    assert set(cases(dataset)) >= {
        "M: 1, N: 256, K: 256",
        "M: 9, N: 512, K: 256, Weights: Q4_K",
        "M: 9, N: 256, K: 512, Weights: Q6_K",
        "M: 1, N: 1000, K: 256, Weights: Q8_0",
        "M: 9, N: 128, K: 256, TransposeB: true, ConstantB: true, DataType: F16",
        "Queries: 1, Keys: 300, Heads: 4, KVHeads: 2, HeadSize: 64, Causal: true",
        "Queries: 9, Keys: 9, Heads: 4, KVHeads: 2, HeadSize: 64, Causal: true",
        "Shape: 256x9, Epsilon: 1e-06",
    }
    flags = ("--dataset=tiny.yaml", f"--worker={WORKER}", "--filter=^(AVX2|NEON)/")
    outcome = programs.validation(*flags)
    assert outcome.status == 0 and len(outcome.with_status("passed")) >= len(cases(dataset))
    assert "has no graph to run" in time_model(programs, path).err


@pytest.mark.parametrize(
    ("more", "widths"),
    [
        ({"blk.2.ffn_up": (192, 256, "F16"), "blk.2.ffn_down": (256, 96, "F16")}, {96}),
        ({"blk.2.ffn_up": (96, 256, "F16"), "blk.2.ffn_down": (256, 96, "F16")}, set()),
        ({"blk.2.ffn_gate_up_exps": (4, 192, 256, "F16")}, {96}),
        ({"blk.2.ffn_gate_shexp": (96, 256, "F16"), "blk.2.ffn_gate_inp": (4, 256, "F32")}, {96}),
    ],
)
def test_a_gguf_file_gives_its_gates_however_their_weights_are_stored(programs, more, widths):
    dataset = programs.assay("import", write_gguf(programs.folder / "tiny.gguf", more=more)).out
    gates = dataset.split("operator: GatedActivation")[1].split("operator:")[0]
    assert {int(case.split()[1].split("x")[0]) for case in cases(gates)} == {512} | widths


@pytest.mark.parametrize(("epsilon", "warnings"), [(0.0, 1), (1e-20, 1), (1e-12, 0)])
def test_a_tiny_epsilon_is_raised_with_one_warning(programs, epsilon, warnings):
    add = OnnxModel([1, 4, 3, 3])
    x = add("InstanceNormalization", "x", normal(4), normal(4), epsilon=epsilon)
    add("LayerNormalization", x, normal(3), epsilon=epsilon)
    for path in (add.save(programs), write_gguf(programs.folder / "tiny.gguf", epsilon=epsilon)):
        outcome = programs.assay("import", path)
        assert outcome.status == 0 and "Epsilon: 1e-12" in outcome.out, outcome.err
        assert outcome.err.count("is raised to 1e-12") == warnings


def test_a_split_gguf_model_is_read_whole_or_refused(programs):
    path = write_gguf(programs.folder / "tiny.gguf")
    whole = cases(programs.assay("import", path).out)
    write_gguf(path, in_a_part=4)
    first, second, third = sorted(programs.folder.glob("tiny-*.gguf"))
    for part in (first, third):
        outcome = programs.assay("import", part)
        assert outcome.status == 0, outcome.err
        assert cases(outcome.out) == whole != [] and '"tinyDecode"' in outcome.out

    def refusal(part, *flags):
        outcome = programs.assay("import", part, *flags)
        assert outcome.status == 2
        return outcome.err

    assert second.name in refusal(first, f"-o{second}")
    second.rename(path)
    assert f"{second.name}, part 2 of the model's 3: No such file" in refusal(first)
    assert "only if its name ends in -00002-of-00003.gguf" in refusal(path)
    second.write_bytes(third.read_bytes())
    assert "is not part 2 of 3" in refusal(first)


@pytest.mark.parametrize(("window", "keys"), [(128, {128, 300}), (4096, {300})])
def test_a_sliding_window_shortens_the_attention_of_decode(programs, window, keys):
    dataset = programs.assay("import", write_gguf(programs.folder / "w.gguf", window=window)).out
    assert set(map(int, re.findall(r"Queries: 1, Keys: (\d+)", dataset))) == keys


@pytest.mark.parametrize(
    ("architecture", "ropes", "interleaved"), [("granite", 4, 4), ("qwen2", 4, 0), ("bloom", 0, 0)]
)
def test_the_architecture_decides_the_rotary_embedding(programs, architecture, ropes, interleaved):
    path = write_gguf(programs.folder / "a.gguf", architecture=architecture)
    found = {case for case in cases(programs.assay("import", path).out) if "Base" in case}
    assert (len(found), sum("INTERLEAVED" in case for case in found)) == (ropes, interleaved)


def test_a_block_type_that_has_no_operator_is_named_with_its_count(programs):
    path = write_gguf(programs.folder / "tiny.gguf", down="Q5_K")
    refused = programs.assay("import", path)
    assert refused.status == 2 and "Q5_K: 2, the first at" in refused.err
    assert "Q4_K" in programs.assay("import", path, "--skip-unsupported").out


def test_a_damaged_gguf_file_is_refused(programs):
    whole = write_gguf(programs.folder / "tiny.gguf").read_bytes()
    cuts = [whole[:size] for size in (0, 3, 20, 60, 2000, len(whole) - 1)]
    spoiled = [whole[:at] + b"\xff" * 4 + whole[at + 4 :] for at in (4, 8, 16, 24, 28)]
    for damaged in cuts + spoiled:
        (programs.folder / "bad.gguf").write_bytes(damaged)
        outcome = programs.assay("import", "bad.gguf")
        assert outcome.status == 2 and "bad.gguf" in outcome.err


def test_a_networks_products_serve_a_gemm(programs):
    window = "convolution_param { num_output: 6 kernel_size: 3 stride: 2 group: 2 }"
    text = input_layer(2, 4, 9, 7) + layer("c", "Convolution", "data", window)
    text += layer("r", "ReLU", "c") + layer(
        "f", "InnerProduct", "r", "inner_product_param { num_output: 5 }"
    )
    outcome = programs.assay("import", programs.write("net.prototxt", text), "--as=GEMM")
    assert outcome.out.count("operator:") == outcome.out.count("operator: GEMM\n") == 1
    assert cases(outcome.out) == [
        "M: 24, N: 3, K: 18, Batches: 2, ConstantB: true",
        "M: 3, N: 12, K: 18, Batches: 2",
        "M: 2, N: 5, K: 72, ConstantB: true",
    ]


def test_a_prototxt_imports_past_a_layer_that_works_in_place(programs):
    text = input_layer(1, 2, 5, 5) + layer("t", "TanH", "data") + layer("m", "MVN", "t", tops="t")
    text += layer("s", "Sigmoid", "t") + layer("p", "Python", "s") + layer("r", "ReLU", "p")
    outcome = programs.assay("import", programs.write("net.prototxt", text), "--skip-unsupported")
    assert "TANH" in outcome.out and "LOGISTIC" in outcome.out and len(cases(outcome.out)) == 2


def test_a_detectors_boxes_are_opencvs_and_its_suppression_is_left_out(programs):
    sizes = "min_size: 4 max_size: 9 aspect_ratio: 2 aspect_ratio: 3 flip: true clip: true"
    variances = "variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2"
    text = input_layer(1, 3, 12, 16) + layer(
        "p", "Pooling", "data", "pooling_param { kernel_size: 4 stride: 4 }"
    )
    text += layer("boxes", "PriorBox", "p data", f"prior_box_param {{ {sizes} {variances} }}")
    net = cv2.dnn.readNetFromCaffe(str(programs.write("net.prototxt", text)))
    net.setInput(normal(1, 3, 12, 16))
    text += layer("t", "TanH", "p") + layer("found", "DetectionOutput", "t t boxes")
    outcome = time_model(programs, programs.write("net.prototxt", text), "--output=boxes=boxes.npy")
    assert outcome.status == 0 and "DetectionOutput is left out" in outcome.err, outcome.err
    np.testing.assert_allclose(np.load(programs.folder / "boxes.npy"), net.forward(), atol=1e-6)


def test_standard_output_may_be_a_file_that_others_write_to(programs):
    programs.write("net.prototxt", input_layer(1, 3, 8, 8) + layer("r", "ReLU", "data"))
    script = f"('{BUILD}/assay' import net.prototxt; echo '# end') >both.txt 2>&1"
    subprocess.run(script, shell=True, cwd=programs.folder, check=True)
    text = (programs.folder / "both.txt").read_text()
    assert text.startswith(programs.assay("import", "net.prototxt").out)
    assert "distinct layers" in text and text.endswith("# end\n")
