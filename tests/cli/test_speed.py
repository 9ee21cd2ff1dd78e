"""The arithmetic of tools/measure/speed, on made-up results."""

import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
speed = runpy.run_path(str(ROOT / "tools/measure/speed"))


def result(kernel, case, work="same", **figures):
    backend, variant = kernel.split("/")
    name = f"{backend}/GEMM/{variant}/Headline@{case}"
    return {name: {"operator": "GEMM", "work": work, **figures}}


def test_a_case_is_held_against_its_best_peer_that_does_like_work():
    results = {
        **result("AVX2/default", "M=1"),
        **result("CPU/slow", "M=1", speedup={"ratio": 0.25}),
        **result("CPU/fast", "M=1", speedup={"ratio": 0.5}),
        **result("CPU/lazy", "M=1", "less", speedup={"ratio": 4}),
        **result("AVX2/default", "M=4"),
        **result("CPU/laboured", "M=4", "more", speedup={"ratio": 0.1}),
        **result("AVX2/default", "M=2", instructions=100),
        **result("AVX2/peer", "M=2", instructions=50),
        **result("CPU/alone", "M=3", speedup={"ratio": 1}),
    }
    assert speed["case_ratios"](results, "AVX2/default") == {"GEMM": {"M=1": 2, "M=2": 0.5}}


def test_a_row_gives_the_geometric_mean_and_the_losses():
    cases = speed["short_names"]({"M=1:N=5:K=2": 8, "M=2:N=5:K=2": 0.5})
    assert speed["row"]("T", cases, "cases") == "| T | 2.00 | 2 cases | M=2 0.50; M=1 8.00 |"


def test_neighbouring_sizes():
    assert speed["neighbour"]("Sobel@Shape=1920x1080:Size=3") == "Sobel@Shape=1913x1077:Size=3"
    assert speed["neighbour"]("GEMM@M=1:N=1024:K=32:Beta=0") == "GEMM@M=1:N=1000:K=31:Beta=0"


@pytest.mark.parametrize("part", speed["PARTS"])
def test_each_part_replaces_only_its_own_table(part):
    page = (ROOT / "docs/figures.md").read_text()
    before, after = speed["rewrite"](page, part, "NEW").split("\nNEW\n")
    assert page.startswith(before) and before.endswith(f"{part} -->") and page.endswith(after)
    assert (before + after).count("<!--") == page.count("<!--")


def test_each_api_is_held_against_cublas_on_large_products():
    class Bench:
        def run(self, *flags):
            results = {"CUDA/MatMul/cublas/Custom@M=1": {"backend": "CUDA", "variant": "cublas"}}
            for backend, ratio in (("CL", 0.5), ("Vulkan", 0.25), ("CUDA", 2)):
                figures = {"backend": backend, "variant": "default", "speedup": {"ratio": ratio}}
                results[f"{backend}/MatMul/default/Custom@M=1"] = figures
            return results

    rows = [row.split(" | ")[:2] for row in speed["large_products"](Bench())]
    assert [(title.split(", ")[1], mean) for title, mean in rows] == [
        ("in CUDA", "2.00"),
        ("in CL", "0.50"),
        ("in Vulkan", "0.25"),
    ]
