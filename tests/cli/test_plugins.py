"""Plug-ins, built against a real installation."""

import platform
import shutil

import pytest
from conftest import BUILD, ROOT, WORKER
from manifests import (
    FLOOR,
    FLOOR_CASE,
    assert_passes,
    assert_refused,
    check,
    manifest,
    need,
    on_x86,
)
from networks import HOST
from plugins import CPU_BACKENDS, assert_passes_on, build_plugin, build_project, shell

VARIANT = """#include "reference/floor.h"

#include <assay/assay.h>

#include <math.h>

static void span(const void *args, void *dst, const void *src, int count) {
    (void)args;
    for (int i = 0; i < count; i++)
        ((float *)dst)[i] = floorf(((const float *)src)[i]);
}

static void run(const AssayCall *call) {
    const Floor *op = call->args;
    assay_map(call, &op->dst, &op->src, span);
}

ASSAY_KERNELS({"Floor", "CPU", "mine", .run = run, .supports = "DataType == F32"})
"""


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """The folder of the installed assay.pc."""
    root = tmp_path_factory.mktemp("installed") / "é f"
    shell("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", root)
    (package,) = root.rglob("assay.pc")
    return package.parent


@pytest.fixture(scope="module")
def fir(packages, tmp_path_factory):
    """The example, built from a copy so that nothing can come from the source tree."""
    source = shutil.copytree(ROOT / "examples/plugin", tmp_path_factory.mktemp("fir") / "à b")
    return build_project(source, source / "out", package_path=packages)


@pytest.fixture
def compile_plugin(programs, packages):
    def build(source, name="mine.so", compiler="cc"):
        path = programs.write(f"{name}.c", source)
        # xargs undoes pkg-config's escapes.
        script = 'pkg-config --cflags --libs assay | xargs "$@"'
        command = (compiler, "-shared", "-fPIC", path, "-o", programs.folder / name)
        shell("sh", "-c", script, "sh", *command, package_path=packages)
        return f"--plugin={name}"

    return build


def test_the_manual_and_the_completion_are_installed(packages):
    (page,) = packages.parent.rglob("assay-benchmark.1")
    assert "fail\\-slower" in page.read_text()
    script = packages.parent / "bash-completion/completions/assay-validation"
    ask = 'source "$0"; COMP_WORDS=(assay time --mod) COMP_CWORD=2; _assay assay; echo $COMPREPLY'
    assert shell("bash", "-c", ask, script).strip() == "--model="


def test_the_example_runs_on_each_architecture_with_the_installed_programs(programs, packages, fir):
    validation = packages / "../../bin/assay-validation"
    outcome = programs.with_results(validation, f"--plugin={fir}", "--filter=/Fir/")
    assert_passes_on(outcome, CPU_BACKENDS)
    assert str(ROOT / "framework") not in (fir / "build.ninja").read_text()


def test_the_example_takes_assay_as_a_subproject(programs):
    source = shutil.copytree(ROOT / "examples/plugin", programs.folder / "fir")
    (source / "subprojects").mkdir()
    (source / "subprojects/assay").symlink_to(ROOT)
    shell("meson", "setup", "out", "--force-fallback-for=assay", cwd=source)
    shell("ninja", "-C", "out", f"fir-{platform.machine()}.so", cwd=source)
    assert_passes(programs.validation(f"--plugin={source}/out", f"--filter=^{HOST}/Fir/"))


def test_a_new_operator_gets_all_that_a_bundled_one_does(programs, fir):
    plugin = f"--plugin={fir}"
    assert "Length" in programs.assay("operators", "Fir", plugin).out
    assert_passes(programs.validation(plugin, "--filter=/Fir/", "--self-check"))
    outcome = programs.benchmark(plugin, "--case=Fir@Shape=300x4", "--iterations=3")
    assert_passes_on(outcome, CPU_BACKENDS)
    for test in outcome.with_status("passed").values():
        assert "time_ns" in test or "instructions" in test


def test_a_manifest_binds_to_a_plugins_operator(programs, fir):
    source = """void fir(float *y, const float *x, const float *h, int n, int taps) {
        for (int i = n - 1; i >= 0; i--) {
            float sum = 0;
            for (int t = 0; t < taps && t <= i; t++)
                sum += h[t] * x[i - t];
            y[i] = sum;
        }
    }"""
    programs.write("k.c", source)
    args = "[dst, src, taps, src.width, Length]"
    text = manifest(
        FLOOR, operator="Fir", entry="fir", args=args, requires="src.count == src.width"
    )
    assert_passes(check(programs, text, f"--plugin={fir}"))


def test_every_installed_header_stands_alone(packages):
    include = (packages / "../../include/assay").resolve()
    references = sorted(include.glob("reference/*"))
    assert [path.name for path in references] == sorted(p.name for p in ROOT.glob("reference/*.h"))
    shell("cc", "-fsyntax-only", f"-I{include}", *references, *include.glob("assay/*"))


def test_one_file_adds_a_variant(programs, compile_plugin):
    assert_passes(programs.validation(compile_plugin(VARIANT), "--filter=/mine/"))


def test_a_note_is_kept_once_even_if_another_holds_its_words(programs, compile_plugin):
    notes = ["chose tiles of 16", "chose tiles of 1", "tiles of 1"]
    calls = "".join(f'assay_note(call, "{note}");' for note in notes * 2)
    source = VARIANT.split("ASSAY_KERNELS")[0] + (
        f"static void prepare(AssayCall *call) {{ {calls} }}\n"
        'ASSAY_KERNELS({"Floor", "CPU", "mine", prepare, run, .supports = "DataType == F32"})'
    )
    outcome = programs.validation(compile_plugin(source), FLOOR_CASE, "--filter=/mine/")
    assert [test["infos"] for test in outcome.tests.values()] == [notes]


@on_x86
def test_a_folder_gives_each_worker_its_own_build(programs, compile_plugin):
    need("NEON")
    compile_plugin(VARIANT, "both/host.so")
    compile_plugin(VARIANT.replace('"CPU"', '"NEON"'), "both/arm.so", "aarch64-linux-gnu-gcc")
    outcome = programs.validation("--plugin=both", FLOOR_CASE, "--filter=/mine/")
    assert_passes_on(outcome, ["CPU", "NEON"])
    outcome = programs.validation("--plugin=both/arm.so", f"--worker={BUILD}/assay-worker")
    assert_refused(outcome, "built for aarch64")


OTHER_ABI = "#include <assay/module.h>\n#undef ASSAY_ABI_VERSION\n#define ASSAY_ABI_VERSION 999\n"
CALLS_UNKNOWN = "void assay_gone(void);\nvoid call(void) { assay_gone(); }\n"


@pytest.mark.parametrize(
    ("source", "phrase"),
    [
        (OTHER_ABI + VARIANT, "built for plug-in ABI version 999"),
        (OTHER_ABI + VARIANT + CALLS_UNKNOWN, "built for plug-in ABI version 999"),
        (VARIANT + CALLS_UNKNOWN, "assay_gone"),
        ("int nothing;", "registers no kernel"),
        (VARIANT.replace('"mine"', '"reference"'), "exists already"),
        (VARIANT.replace('"mine"', '"a b"'), "blank"),
        (VARIANT + "ASSAY_ON_LOAD(crash) { __builtin_trap(); }", "crashed"),
    ],
    ids=["abi", "abi and symbol", "symbol", "empty", "twice", "name", "crash"],
)
def test_a_bad_plugin_is_refused_by_name(programs, compile_plugin, source, phrase):
    assert_refused(programs.validation(compile_plugin(source), FLOOR_CASE), "mine.so", phrase)


def two_rows(first, second):
    """A kernel whose second row writes nothing."""
    return VARIANT.split("ASSAY_KERNELS")[0] + (
        "static void idle(const AssayCall *call) { (void)call; }\n"
        f'ASSAY_KERNELS({{"Floor", "CPU", "mine", .run = run, .supports = "{first}"}},'
        f'{{"Floor", "CPU", "mine", .run = idle, .supports = "{second}"}})'
    )


def test_rows_of_one_name_each_run_their_own_cases(programs, compile_plugin):
    plugin = compile_plugin(two_rows("Shape.width < 8", "Shape.width >= 8"))
    cases = ["--case=Floor@Shape=7", "--case=Floor@Shape=8"]
    outcome = programs.validation(plugin, *cases, "--filter=/mine/")
    for status, shape in [("passed", "Shape=7"), ("failed", "Shape=8")]:
        (name,) = outcome.with_status(status)
        assert shape in name


@pytest.mark.parametrize(
    ("second", "phrase"), [("Shape.width > 0", "overlap"), ("DataType == F32", "exists already")]
)
def test_rows_of_one_name_may_not_share_a_case(programs, compile_plugin, second, phrase):
    plugin = compile_plugin(two_rows("DataType == F32", second))
    assert_refused(programs.validation(plugin, FLOOR_CASE), phrase)


def test_a_kernel_of_an_unknown_operator_is_refused(programs, compile_plugin):
    outcome = programs.validation(compile_plugin(VARIANT.replace('"Floor"', '"Flor"')), FLOOR_CASE)
    assert_refused(outcome, "did you mean Floor?")


def test_what_is_no_plugin_is_refused(programs):
    programs.write("folder/text.txt", "words")
    assert_refused(programs.validation("--plugin=gone.so"), "gone.so", "No such file")
    assert_refused(programs.validation("--plugin=folder/text.txt"), "not a shared object")
    assert_refused(programs.validation("--plugin=folder"), "no plug-in")


DRAWN_SUM = """#include <assay/kernel.h>
#include <math.h>
typedef struct { AssayTensor src, dst; } Sum;
enum { COUNT = 50 };
static const char *define(void *args) {
    *(Sum *)args = (Sum){assay_tensor(ASSAY_F32, (AssayShape){COUNT, 1, 1, 1}),
                         assay_tensor(ASSAY_F32, (AssayShape){1, 1, 1, 1})};
    return NULL;
}
static void draw(const void *args, const AssayTensor *input, AssayRandom *random) {
    for (int i = 0; i < COUNT; i++)
        assay_set(input, (AssayPoint){i}, assay_random_real(random, -1, 1));
}
static double element(const void *args, int tensor, AssayPoint at) {
    double sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += assay_get(&((const Sum *)args)->src, (AssayPoint){i});
    return sum;
}
static double bound(const void *args, const AssayElement *element) {
    double magnitude = 0;
    for (int i = 0; i < COUNT; i++)
        magnitude += fabs(assay_get(&((const Sum *)args)->src, (AssayPoint){i}));
    return assay_sum_bound(element->data, COUNT, magnitude);
}
static void run(const AssayCall *call) {
    const Sum *op = call->args;
    float sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += ((const float *)op->src.data)[i];
    *(float *)op->dst.data = sum;
}
static const AssayOperator FIXTURE = {
    .name = "DrawnSum", .meaning = "A sum.", .size = sizeof(Sum),
    .tensors = {{.name = "src", .role = ASSAY_INPUT, .offset = offsetof(Sum, src)},
                {.name = "dst", .role = ASSAY_OUTPUT, .offset = offsetof(Sum, dst)}},
    .define = define, .draw = draw, .element = element, .bound = bound};
ASSAY_REGISTER_OPERATOR(FIXTURE)
ASSAY_KERNELS({"DrawnSum", "CPU", "mine", .run = run})
"""


def test_reals_that_a_fixture_draws_are_not_taken_for_small_integers(programs):
    plugin = build_plugin(programs, "drawn.so", DRAWN_SUM)
    outcome = programs.validation(f"--plugin={plugin}", "--case=DrawnSum", f"--worker={WORKER}")
    assert outcome.status == 0, outcome.out + outcome.err
