"""Seeded random inputs: sound ones against a model in Python, and damaged ones against crashes."""

import io
import itertools
import json
import random
import re

import numpy as np
import pytest
from conftest import WORKER
from manifests import FLOOR, FLOOR_C, manifest
from PIL import Image

pytestmark = pytest.mark.sanitized
LIST = ("assay-benchmark", f"--worker={WORKER}", "--list-tests")


def spelt(draw, word):
    return draw.choice([word, word.lower(), word.upper()])


def draw_values(draw):
    """Some numbers, and one of the ways to write them."""
    first, step, count = (draw.randint(1, 4) for _ in range(3))
    values = [first + step * i for i in range(count)]
    if draw.random() < 0.5:
        return values, [draw.choice([value, str(value)]) for value in values]
    return values, {"from": first, spelt(draw, "to"): values[-1] + step - 1, "step": str(step)}


def draw_cases(draw, names, depth=0):
    """The cases that give these parameters a value, and the YAML for them."""
    kind = draw.choice(["product", "concat", "zip"] if depth < 2 else ["product"])
    if kind == "concat":
        parts = [draw_cases(draw, names, depth + 1) for _ in range(2)]
        return parts[0][0] + parts[1][0], {"concat": [text for _, text in parts]}
    if kind == "zip":
        cases = [{name: draw.randint(1, 9) for name in names} for _ in range(3)]
        return cases, {"zip": {spelt(draw, name): [case[name] for case in cases] for name in names}}
    values, text = draw_values(draw)
    rest, rest_text = draw_cases(draw, names[1:], depth + 1) if names[1:] else ([{}], {})
    cases = [{names[0]: value} | other for value, other in itertools.product(values, rest)]
    return cases, {spelt(draw, names[0]): text} | rest_text


def test_a_dataset_gives_the_cases_of_its_algebra_once_and_in_order(programs):
    draw = random.Random(1)
    suites = {f"S{i}": draw_cases(draw, draw.sample("MNK", 3)) for i in range(200)}
    bodies = {name: text for name, (_, text) in suites.items()}
    programs.write("d.yaml", json.dumps({"operator": "gemm", "benchmark": bodies}))
    outcome = programs.run(*LIST, "--dataset=d.yaml", "--filter=^CPU")
    expected = [
        "{}@M={M}:N={N}:K={K}".format(name, **case) for name in suites for case in suites[name][0]
    ]
    assert re.findall(r"reference/(.*):Batches", outcome.out) == list(dict.fromkeys(expected))


def test_a_shape_reads_the_same_however_it_is_typed(programs):
    draw = random.Random(2)
    shapes = [[side] + draw.choices(range(2, 30), k=draw.randint(1, 3)) for side in range(1, 200)]
    typed = [draw.choice(["x", "X", " x ", " X ", "×", "\tx"]).join(map(str, s)) for s in shapes]
    programs.write(
        "d.yaml", json.dumps({"operator": "Floor", "benchmark": {"A": {"Shape": typed}}})
    )
    for flag in ("--dataset=d.yaml", "--case=Floor@Shape=" + ", ".join(typed)):
        listed = re.findall(r"Shape=(\w+)", programs.run(*LIST, flag, "--filter=^CPU").out)
        assert listed == ["x".join(map(str, shape)) for shape in shapes]


def draw_expression(draw, depth=3):
    """One that C and Python read alike."""
    if depth == 0:
        return draw.choice(["M", "N", "K", "a.width", str(draw.randint(1, 4))])
    a, b = (draw_expression(draw, draw.randrange(depth)) for _ in range(2))
    return draw.choice(
        ["{} + {}", "{} * {}", "min({}, {})", "({} | {})", "({}) % (1 + {})"]
    ).format(a, b)


def test_requires_keeps_just_the_cases_for_which_it_holds(programs):
    draw = random.Random(3)
    rules = [f"{draw_expression(draw)} > {draw_expression(draw, 1)}" for _ in range(40)]
    base = {"operator": "GEMM", "backend": "CL", "source": "k.cl", "entry": "k", "args": "[a]"}
    programs.write("k.cl", "")
    texts = [
        manifest(base, variant=f"v{i}", requires=rule, **{"global": 1})
        for i, rule in enumerate(rules)
    ]
    programs.write("k.yaml", "---\n".join(texts))
    out = programs.run(*LIST, "--kernel=k.yaml", "--case=GEMM@M=1..4:N=1..4:K=1..4").out
    listed = {tuple(map(int, row)) for row in re.findall(r"/v(\d+)/Custom@M=(.):N=(.):K=(.)", out)}
    assert listed == {
        (i, m, n, k)
        for (i, rule), m, n, k in itertools.product(enumerate(rules), *[range(1, 5)] * 3)
        if eval(rule.replace("a.width", "K"), {"M": m, "N": n, "K": k})
    }


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


ARRAY = np.arange(12, dtype=np.uint8).reshape(3, 4)
COPY = ("assay", "run", "Copy", f"--worker={WORKER}", "dst=out.npy")
TIME = {"status": "passed", "time_ns": {"low": 1, "median": 2, "high": 3}, "samples_ns": [1, 3]}
SOUND = {
    "d.yaml": (
        b"operator: Floor\nsets: {A: &a [3x3]}\nbenchmark: {B: {Shape: [$A, *a, {width: 3}]}}",
        (*LIST, "--filter-id=0", "--dataset=d.yaml"),
    ),
    "k.yaml": (manifest(FLOOR).encode(), (*LIST, "--case=Floor@Shape=1", "--kernel=k.yaml")),
    "t.npy": (saved(lambda file: np.save(file, ARRAY))[:128] + bytes(12), (*COPY, "src=t.npy")),
    "t.png": (saved(lambda file: Image.fromarray(ARRAY).save(file, "png")), (*COPY, "src=t.png")),
    "t.pgm": (b"P5 2 2 255\nabcd", (*COPY, "src=t.pgm")),
    "t.csv": (b'x;"y"\r\n1,5;2\r\n3;4\r\n', (*COPY, "src=t.csv")),
    "r.json": (
        json.dumps({"format": 1, "tests": {"a": TIME}}).encode(),
        ("assay", "compare", "r.json", "r.json"),
    ),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_damaged_file_is_read_or_is_refused_by_name(programs, name):
    sound, command = SOUND[name]
    draw = random.Random(name)
    programs.write("k.c", FLOOR_C)
    (programs.folder / name).write_bytes(sound)
    assert programs.run(*command).status == 0
    for _ in range(12):
        place = draw.randrange(len(sound))
        noise = bytes(draw.choices(b"\0\xff\n ,:-9[{'\"*", k=draw.randint(0, 2)))
        damaged = sound[:place] + noise + sound[place + draw.choice([0, 1, 3, len(sound)]) :]
        (programs.folder / name).write_bytes(damaged)
        outcome = programs.run(*command)
        assert outcome.status == 0 or (outcome.status, name in outcome.err) == (2, True), damaged
