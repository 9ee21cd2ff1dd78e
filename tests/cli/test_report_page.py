"""The HTML report, as a browser shows it."""

import json
import shutil

import pytest
from browser import Browser

ROWS = "#results tbody tr"
NAMES = f"{ROWS} td:first-child"
HOSTILE = (
    "</script><script>window.ran = 1</script><img src=absent.png onerror='window.ran = 1'>"
    '<!--"&amp;\u2028@RESULTS@'
)
LIMITS = {"gflops": 100, "bandwidth": [{"bytes": 8192 << i, "gbps": 200 / i} for i in range(1, 9)]}

# It leaves the columns after the last multiple of 8 as they were.
NO_TAIL = """
#include <math.h>
void no_tail(int width, int height, const float *src, float *dst) {
    for (int i = 0; i < width * height; i++)
        dst[i] = width < 8 || i % width < width / 8 * 8 ? floorf(src[i]) : src[i];
}
"""
NO_TAIL_MANIFEST = """
{operator: Floor, variant: no_tail, backend: CPU, source: no_tail.c, entry: no_tail,
 args: [src.width, src.height, src, dst], requires: DataType == F32}
"""


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    program = shutil.which("chromium")
    if not program:
        pytest.skip("chromium is not installed")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def page(chromium, programs):
    """Whatever a test does, the page must raise no error and ask for nothing but itself."""
    yield chromium
    assert chromium.complaints() == []
    assert chromium.requests() == [(programs.folder / "report.html").as_uri()]


@pytest.fixture
def show(page, programs):
    def show_runs(*runs, names=("old.json", "new.json", "newest.json"), fragment=""):
        for name, document in zip(names, runs, strict=False):
            programs.write(name, json.dumps(document))
        outcome = programs.assay("report", *names[: len(runs)], "-o", "report.html")
        assert outcome.status == 0, outcome.err
        page.open(programs.folder / "report.html", fragment)

    return show_runs


def result(backend, size, time=None, operator="Copy", variant="default", suite="Sizes", **more):
    test = {
        "status": "passed",
        "backend": backend,
        "operator": operator,
        "variant": variant,
        "params": {"Shape": f"{size}x1"},
        "flops": 0,
        "bytes": 8 * size,
    }
    if time:
        test["time_ns"] = {"median": time, "low": 0.98 * time, "high": 1.02 * time}
        test["samples_ns"] = [time * (1 + step / 100) for step in range(-8, 9)]
        test["roofline"] = {"share": 0.5, "bound": "memory", "device": "CPU"}
    return f"{backend}/{operator}/{variant}/{suite}@Shape={size}x1", test | more


def run(*results, **more):
    machine = {"cpu": "Cortex-A72", "limits": {"CPU": LIMITS}}
    return {"format": 1, "machine": machine, "tests": dict(results)} | more


def mixed_run():
    return run(
        result("AVX2", 1000, 2000, phases_ns={"prepare": 3500, "first_call": 7e6}),
        result("AVX512", 1000, 500, flags=["noisy: its samples are far apart"]),
        result("NEON", 1000, instructions=1234),
        result("CL", 1000, status="skipped", infos=["no OpenCL device"]),
        result("AVX2", 200, 30000, operator="GEMM", flops=1500000),
        result("GLES", 200, operator="GEMM", status="crashed", errors=["SIGSEGV"]),
        flags=["timed side by side"],
        notes=["a note"],
        errors=["CL is required"],
    )


def backends(page):
    return [name.split("/")[0] for name in page.texts(NAMES)]


def test_each_backend_has_a_colour_of_its_own(page, show):
    show(mixed_run())
    names = [*page.evaluate("BACKENDS"), "Foreign"]
    show(run(*(result(name, 1000, 2000) for name in names)))
    colours = page.each(f"{ROWS} .swatch", "getComputedStyle(node).backgroundColor")
    assert len(set(colours) - {"rgba(0, 0, 0, 0)"}) == len(names) == len(colours)


def test_a_real_benchmark(page, programs):
    tests = programs.benchmark(
        "--case=Copy@Shape=1024..8192*2x1",
        "--filter=^(CPU|NEON|AVX2)/",
        "--iterations=8",
        "--html-file=report.html",
    ).tests
    page.open(programs.folder / "report.html")
    assert page.texts(NAMES) == list(tests)
    assert page.count("#case .bar") >= 2
    assert page.count("#sweeps figure") == 2
    assert page.count("#roofline .point") >= 4
    assert "from Shape=" not in page.text("#messages")  # the terminal's plot of the sweep
    assert "Wall clock" not in (programs.folder / "report.html").read_text()


def test_a_real_failure(page, programs):
    programs.write("no_tail.c", NO_TAIL)
    failure = programs.validation(
        f"--kernel={programs.write('no_tail.yaml', NO_TAIL_MANIFEST)}",
        "--case=Floor@Shape=27x13",
        "--filter=no_tail",
        "--html-file=report.html",
    ).only()
    page.open(programs.folder / "report.html")
    assert page.text("h1") == "Assay validation"
    assert page.text("#coverage .failed") == "0 / 1"
    assert failure["smallest"]["case"] in page.text("#failures h3")
    assert page.texts("#failures pre") == [
        text
        for part in (failure, failure["smallest"])
        for text in ("\n".join(part["errors"]), "\n".join(part["map"]), part["rerun"])
    ]


def test_the_header(page, show):
    show(mixed_run())
    assert page.texts("header .badge") == ["1 crashed", "4 passed", "1 skipped"]
    assert "Cortex-A72" in page.text("#runs")
    assert page.texts("#runs li") == ["timed side by side"]
    assert page.texts("#messages li") == ["CL is required", "a note"]


def test_a_merged_run_names_each_of_its_machines(page, show):
    show(
        run(result("AVX2", 10, 1000), machine=None, machines=[{"cpu": "Zen"}, {"cpu": "Neoverse"}])
    )
    assert "Zen" in page.text("#runs") and "Neoverse" in page.text("#runs")


def test_cold_times_are_not_compared_with_warm_ones(page, show):
    show(run(result("AVX2", 10, 1000)), run(result("AVX2", 10, 2000, cache="cold")))
    assert page.texts("#changes .badge") == []


def test_the_kernels_of_a_case(page, show):
    show(mixed_run())
    slow, fast = page.each("#case .bar:not(.counted)", "node.getBoundingClientRect().width")
    assert fast == pytest.approx(4 * slow, rel=0.01)
    assert page.count("#case .samples path") == 2 * 17
    assert page.texts("#phases tbody td") == ["AVX2/default", "3.50 µs", "7.00 ms", "2.00 µs"]
    for words in ("16.0 GB/s", "±2.0%", "noisy", "no OpenCL device"):
        assert words in page.text("#case")


def test_choosing_a_case(page, show):
    show(mixed_run())
    page.click(f"{NAMES} button", "GEMM")
    assert "50.0 GFLOP/s" in page.text("#case")
    assert "SIGSEGV" in page.text("#case")
    assert page.count(f"{ROWS}.chosen") == 2
    page.enter("#operator", "Copy")
    assert page.count(f"{ROWS}.chosen") == 4
    page.click("#roofline .point", "GEMM")
    assert page.each("#operator", "node.value") == ["GEMM"]


def test_a_link_chooses_the_case(page, show):
    show(mixed_run(), fragment="#case=GEMM/Sizes@Shape=200")
    assert page.each("#operator", "node.value") == ["GEMM"]


def test_instructions_are_never_shown_as_times(page, show):
    show(mixed_run())
    (cells,) = page.each(f"{ROWS}:nth-child(3)", "[...node.cells].map((cell) => cell.innerText)")
    row = dict(zip(page.texts("#results th"), cells, strict=True))
    assert (row["Instructions"], row["Time"], row["Throughput"]) == ("1,234", "", "")
    assert "1,234 instructions" in page.text("#case tr:has(.counted)")
    assert "NEON" not in page.text("#roofline")


def test_sorting_is_by_value_with_blanks_last(page, show):
    show(mixed_run())
    page.click("#results th button", "Time")
    assert backends(page) == ["AVX512", "AVX2", "AVX2", "NEON", "CL", "GLES"]
    page.click("#results th button", "Time")
    assert backends(page) == ["AVX2", "AVX2", "AVX512", "NEON", "CL", "GLES"]
    assert "GEMM" in page.texts(NAMES)[0]
    page.click("#results th button", "Status")
    assert backends(page)[0] == "GLES"


def test_filtering(page, show):
    show(mixed_run())
    page.enter("#filter", "copy  AVX")
    assert backends(page) == ["AVX2", "AVX512"]
    page.enter("#status", "flagged")
    assert (backends(page), page.text("#count")) == (["AVX512"], "1 of 6")
    page.enter("#status", "crashed")
    assert "No result matches" in page.text("#results")
    page.enter("#filter", "")
    assert backends(page) == ["GLES"]


def test_a_sweep_with_a_cliff(page, show):
    points = [result("AVX2", size, size) for size in (100, 200, 400)]
    points.append(result("AVX2", 800, 3200, cliff=0.25))
    show(run(*points, sweeps=[{"name": "Copy", "tests": [name for name, _ in points]}]))
    assert page.texts("#sweeps .cliff-label") == ["−75%"]
    assert "Shape width" in page.texts("#sweeps .axis-title")
    last = "#sweeps figure:last-child"
    heights = page.each(f"{last} .point", "node.cy.baseVal.value")
    assert heights[0] == heights[1] == heights[2] < heights[3]
    assert page.each(f"{last} .cliff", "node.cy.baseVal.value") == heights[3:]


def test_points_at_the_limit_lie_on_the_roof(page, show):
    peak = result("AVX2", 1000, 10000, operator="GEMM", flops=1000000)  # 100 GFLOP/s
    stream = result("AVX2", 12500, 1500)  # 100 kB at 200 / 3 GB/s
    show(run(peak, stream))
    on_roof = (
        "node.querySelector('.roof').isPointInStroke(new DOMPoint("
        "...['cx', 'cy'].map((key) => node.querySelector('.point').getAttribute(key))))"
    )
    assert page.each("#roofline figure", on_roof) == [True, True]


def test_regressions_found_by_the_run(page, show):
    slowdown = {"ratio": 1.5, "low": 1.4, "high": 1.6}
    show(
        run(
            result("AVX2", 10, 100, slowdown=slowdown, regressed=True),
            result("AVX512", 10, 100, slowdown={"ratio": 1.01, "low": 0.9, "high": 1.1}),
            result("NEON", 10, instructions=90, baseline={"instructions": 100}),
        )
    )
    slower, fewer = page.texts("#changes tbody tr")
    assert "regressed" in slower and "+50.0%+40.0% to +60.0%" in slower
    assert "−10.0% instructions" in fewer
    page.enter("#status", "regressed")
    assert backends(page) == ["AVX2"]


def test_two_runs(page, show):
    old = run(
        *(result(backend, 10, 1000) for backend in ("AVX2", "AVX512", "CL", "GLES", "SVE")),
        result("NEON", 10, instructions=100),
    )
    new = run(
        result("AVX2", 10, 2000),
        result("AVX512", 10, 1010),
        result("CL", 10, status="failed"),
        result("SVE", 10, instructions=5),
        result("NEON", 10, instructions=75),
        result("CPU", 10, 1000),
    )
    show(old, new)
    assert page.texts("#runs h2") == ["old.json", "new.json"]
    change = f"{ROWS} td:nth-child({page.texts('#results th').index('Change') + 1})"
    assert dict(zip(backends(page), page.texts(change), strict=True)) == {
        "AVX2": "+100.0%",
        "AVX512": "+1.0%",
        "CL": "no longer passes",
        "SVE": "",  # a count is not compared with a time
        "NEON": "−25.0% instructions",
        "CPU": "",
        "GLES": "",
    }
    assert page.texts("#changes .heading .badge") == [
        "2 worse",
        "1 better",
        "1 with no clear change",
    ]
    page.enter("#status", "gone")
    assert backends(page) == ["GLES"]
    page.enter("#run", "old.json")
    assert "−50.0%" in page.text("#changes")


def test_any_two_of_three_runs(page, show):
    show(*(run(result("AVX2", 10, time)) for time in (100, 200, 400)))
    assert "+300.0%" in page.text("#changes")
    page.enter("#older", "new.json")
    assert "+100.0%" in page.text("#changes")
    page.enter("#older", "nothing")
    assert page.each("#changes", "node.hidden") == [True]


def test_users_text_stays_text(page, show):
    lines = {key: [HOSTILE] for key in ("errors", "infos", "map", "flags")}
    evidence = lines | {"rerun": HOSTILE}
    smallest = {"case": HOSTILE, "rerun": HOSTILE, "errors": [HOSTILE], "map": [HOSTILE]}
    named = {"operator": HOSTILE, "variant": HOSTILE, "suite": HOSTILE}
    timed = [result(HOSTILE, size, 100, **named, **lines) for size in (10, 20)]
    document = run(
        *timed,
        result("__proto__", 10, status="failed", smallest=smallest, **named, **evidence),
        sweeps=[{"name": HOSTILE, "tests": [name for name, _ in timed]}],
        CommandLine=HOSTILE,
        **{key: [HOSTILE] for key in ("errors", "flags", "notes")},
    )
    document["machine"] |= {"cpu": HOSTILE, "devices": {HOSTILE: {"name": HOSTILE}}}
    names = ["<img src=absent.png>.json", "<b>.json"]
    show(document, document, names=names)
    assert page.evaluate("window.ran") is None
    assert (page.count("img, b"), page.count("script")) == (0, 1)
    assert page.texts("#runs h2") == names
    assert page.texts(NAMES) == list(document["tests"])
    for section in ("runs", "messages", "failures", "case", "sweeps", "roofline"):
        assert HOSTILE in page.text(f"#{section}")


def test_the_policy_refuses_a_script_that_is_not_the_pages_own(chromium, programs):
    programs.write("run.json", json.dumps(mixed_run()))
    programs.assay("report", "run.json", "-o", "report.html")
    text = (programs.folder / "report.html").read_text()
    added = text.replace("</body>", "<script>window.ran = 1</script></body>")
    chromium.open(programs.write("added.html", added))
    assert chromium.evaluate("window.ran") is None
    assert "Content Security Policy" in str(chromium.complaints())
    assert chromium.count(ROWS) == 6


def test_keys_that_are_null(page, show):
    keys = "backend params flops bytes flags infos errors samples_ns phases_ns roofline speedup "
    keys += "slowdown baseline instructions smallest map rerun cliff error_bound_used"
    spoilt = dict.fromkeys(keys.split())
    tests = [result("AVX2", 10, 100), result("CL", 10, status="failed")]
    header = dict.fromkeys(("machine", "sweeps", "notes", "errors", "seconds", "Seed"))
    show(run(*((name, test | spoilt) for name, test in tests), **header))
    assert page.count(ROWS) == 2


@pytest.mark.parametrize(
    ("key", "odd"),
    [("flops", "text"), ("flags", 7), ("errors", [None]), ("roofline", {}), ("params", [1])],
)
def test_a_value_of_the_wrong_type_is_refused(programs, key, odd):
    programs.write("run.json", json.dumps(run(result("AVX2", 10, 100, **{key: odd}))))
    outcome = programs.assay("report", "run.json", "-o", "report.html")
    assert outcome.status == 2 and f'run.json:1: "{key}"' in outcome.err
    assert not (programs.folder / "report.html").exists()


def test_a_run_with_no_results(page, show):
    show({"format": 1, "tests": {}})
    assert page.text("#count") == "0 of 0"


def test_ten_thousand_results_keep_the_document_small(page, show):
    curves = [
        [result(backend, 100 * i, 50 + i * (1 + i * 37 % 101), cliff=0.5) for i in range(1, 2251)]
        for backend in ("AVX2", "AVX512", "CL", "GLES")
    ]
    failures = [result("NEON", i, status="failed", errors=["wrong"]) for i in range(1000)]
    show(
        run(
            *sum(curves, failures),
            sweeps=[{"tests": [name for name, _ in curve]} for curve in curves],
            errors=["a regression"] * 1000,
        )
    )
    assert page.text("#count") == "10,000 of 10,000"
    assert page.count("*") < 4000
    page.click("#results th button", "Case")
    page.click("#results .next")
    assert page.texts(NAMES)[0] == "AVX2/Copy/default/Sizes@Shape=5100x1"
    page.enter("#filter", "gles =225000x")
    page.click(f"{NAMES} button")
    assert page.each("#setting", "node.value") == ["Sizes@Shape=225000x1"]
    assert page.count("*") < 4000


def test_an_explanation_shows_its_loops_and_keeps_source_as_text(page, programs):
    source = NO_TAIL.replace("width < 8 ||", "1 ||").replace("[i];", "[i]; // <img src=absent.png>")
    programs.write("no_tail.c", source)
    programs.write("k.yaml", NO_TAIL_MANIFEST)
    flags = ("--kernel=k.yaml", "--filter=no_tail", "--case=Floor@Shape=100x7", "--cpu=skylake")
    outcome = programs.assay("explain", *flags, "--html-file=report.html")
    assert outcome.status == 0, outcome.out + outcome.err
    page.open(programs.folder / "report.html")
    text = page.text("#explanation")
    for words in ("in no_tail at no_tail.c:", "700 rounds", "Model of", "not times", "<img src="):
        assert words in text
    assert "not vectorised" in page.text("#explanation .findings")
