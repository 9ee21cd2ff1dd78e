"""assay new, in the tree and as a plug-in."""

import json
import re
import shutil
import subprocess

import pytest
from conftest import ROOT
from distribution import CLANG_TIDY
from manifests import assert_passes, assert_refused, can_run
from plugins import CPU_BACKENDS, assert_passes_on, build_project, shell

LONGEST_NAME = "x" * 38
BUILD_FILE = "project('p')\nmodules = [\n  'copy',\n  'sobel',\n]\n"


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def documented_variant():
    """The C file that docs/adding.md adds as a variant."""
    return re.search(r"```c\n(.*?)```", (ROOT / "docs/adding.md").read_text(), re.S)[1]


def copy_the_harness(tree):
    """The source tree with Floor as its only operator, which builds quickly."""
    for name in ["framework", "reference", "kernels", "validation", "benchmark", "tools"]:
        shutil.copytree(ROOT / name, tree / name)
    for folder in ["kernels", "validation/fixtures"]:
        for source in (tree / folder).rglob("*.c"):
            if source.stem != "floor":
                source.unlink()
    (tree / "datasets").mkdir()
    for name in ["meson_options.txt", "datasets/floor.yaml", "datasets/shapes.yaml"]:
        shutil.copy(ROOT / name, tree / name)
    listing = "modules = [\n  'floor',\n]"
    build_file = (ROOT / "meson.build").read_text()
    (tree / "meson.build").write_text(re.sub(r"modules = \[[^]]*\]", listing, build_file, count=1))


def test_in_the_tree_an_operator_passes_at_once_and_a_variant_is_one_file(programs):
    tree = programs.folder
    copy_the_harness(tree)
    backends = ["CPU", "NEON", "AVX2", "AVX512", "CL", "GLES", "Vulkan", "CUDA"]
    assert programs.assay("new", "LeakyClamp", f"--backends={','.join(backends)}").status == 0

    build_project(tree, tree / "build", "-Dworker_only=true", "-Ddebug=false", "-Doptimization=0")
    worker = f"--worker={tree}/build/assay-worker"
    native = set(backends) - ({"NEON"} if "AVX2" in CPU_BACKENDS else set())
    assert_passes_on(programs.validation(worker, "--filter=/LeakyClamp/"), native)
    assert_passes(programs.validation(worker, "--filter=/LeakyClamp/", "--self-check"))

    # Ninja alone does not look for files, so it must not pass as if it had built this one.
    programs.write("kernels/cpu/floor_scalar.c", documented_variant())
    ninja = ("ninja", "-C", tree / "build")
    stale = subprocess.run(ninja, capture_output=True, text=True)
    assert stale.returncode != 0 and "kernels/cpu/floor_scalar.c" in stale.stdout
    shell(*ninja)
    assert_passes(programs.validation(worker, "--filter=^CPU/Floor/scalar/"))


@pytest.mark.parametrize(
    ("path", "phrase"),
    [("kernels/mine/blur.c", "no folder that is built"), ("validation/fixtures/blur.c", "modules")],
)
def test_a_file_that_the_build_has_no_place_for_stops_it(programs, path, phrase):
    copy_the_harness(programs.folder)
    programs.write(path, "")
    setup = ("meson", "setup", "build", "-Dworker_only=true")
    done = subprocess.run(setup, cwd=programs.folder, capture_output=True, text=True)
    assert done.returncode != 0 and phrase in done.stdout and "blur" in done.stdout


def test_a_plugin_passes_at_once_against_the_build_folder(programs):
    assert programs.assay("new", "leaky_clamp", "--plugin", "new/plug in").status == 0
    project = programs.folder / "new/plug in"
    plugin = f"--plugin={build_project(project, project / 'build')}"
    outcome = programs.validation(plugin, "--filter=/LeakyClamp/")
    assert_passes_on(outcome, [*CPU_BACKENDS, "CL", "GLES", "Vulkan", "CUDA"])
    assert_passes(programs.validation(plugin, "--filter=/LeakyClamp/", "--self-check"))


def test_backends_choose_the_kernels_and_a_plugin_takes_more_operators(programs):
    wanted = {"One": ["AVX2", "GLES"], "Two": ["NEON", "CL"], "Three": ["AVX512"]}
    for name, backends in wanted.items():
        place = ["--plugin=."] if name == "One" else []
        assert programs.assay("new", name, f"--backends={','.join(backends)}", *place).status == 0
    build = build_project(programs.folder, programs.folder / "build", "-Doptimization=0")
    for name, backends in wanted.items():
        described = json.loads(programs.assay("operators", name, "--json", f"--plugin={build}").out)
        assert set(filter(can_run, described["kernels"])) == {"CPU", *filter(can_run, backends)}


@pytest.mark.skipif(not shutil.which(CLANG_TIDY), reason="needs clang-format and clang-tidy")
@pytest.mark.parametrize(
    ("name", "backends"), [("q", "AVX2,CL"), (LONGEST_NAME, "CPU,NEON,AVX2,AVX512,CL,GLES")]
)
def test_the_code_is_clean_whatever_the_names_length(programs, name, backends):
    assert programs.assay("new", name, "--plugin=.", f"--backends={backends}").status == 0
    for settings in [".clang-format", ".clang-tidy"]:
        shutil.copy(ROOT / settings, programs.folder)
    sources = list(programs.folder.rglob("*.c"))
    others = [*programs.folder.rglob("*.h"), *programs.folder.rglob("*.gpu")]
    shell("clang-format", "--dry-run", "--Werror", *sources, *others)
    if name == LONGEST_NAME:
        flags = [f"-I{folder}" for folder in (programs.folder, ROOT, ROOT / "framework/include")]
        flags += ["-mavx2", "-mfma", "-mf16c"] if "AVX2" in CPU_BACKENDS else []
        shell(CLANG_TIDY, "--quiet", *sources, "--", *flags)


@pytest.mark.parametrize(
    ("name", "operator", "module"),
    [
        ("FFTShift", "FFTShift", "fft_shift"),
        ("box-blur", "BoxBlur", "box_blur"),
        ("Blur5x5", "Blur5x5", "blur5x5"),
    ],
)
def test_a_name_is_spelled_both_ways_and_listed_in_order(programs, name, operator, module):
    build_file = programs.write("meson.build", BUILD_FILE)
    programs.folder = programs.write("kernels/deep/file", "").parent
    assert programs.assay("new", name).status == 0
    assert f"operator: {operator}\n" in (build_file.parent / f"datasets/{module}.yaml").read_text()
    listed = re.findall(r"  '(\w+)',\n", build_file.read_text())
    assert listed == sorted(["copy", "sobel", module])


@pytest.mark.parametrize(
    ("args", "phrase"),
    [
        (["Taken"], "kernels/gpu/taken.gpu exists already"),
        (["Fresh", "--plugin=."], "meson.build exists already"),
        (["Fresh", "--plugin=meson.build"], "Not a directory"),
        (["gemm", "--plugin=other"], "the operator GEMM exists already"),
        (["Fresh", "--backends=CL,Metal"], "Metal"),
        (["../escape"], "letter"),
        (["a/b"], "only ASCII letters"),
        (["Café"], "only ASCII letters"),
        ([LONGEST_NAME + "x"], "too long"),
        (["prelude"], "uses itself"),
        ([], "one name"),
    ],
    ids=str,
)
def test_a_refusal_writes_nothing(programs, args, phrase):
    programs.write("meson.build", BUILD_FILE)
    programs.write("kernels/gpu/taken.gpu", "mine")
    before = snapshot(programs.folder)
    assert_refused(programs.assay("new", *args), phrase)
    assert snapshot(programs.folder) == before


def test_outside_any_tree_it_points_to_plugins(programs):
    assert_refused(programs.assay("new", "Fresh"), "--plugin DIR")


def test_the_example_keeps_to_the_plugin_template(programs):
    assert programs.assay("new", "Fir", "--plugin=.").status == 0
    example = (ROOT / "examples/plugin/meson.build").read_text()
    assert (programs.folder / "meson.build").read_text() == example
