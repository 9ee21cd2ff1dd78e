"""Colour images, tables and lists in files. NumPy and Pillow are the outside check."""

import csv

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.sanitized
RANDOM = np.random.default_rng(2)
PHOTO = RANDOM.integers(0, 256, (12, 26, 3), dtype=np.uint8)
BT709 = [[0.2126, 0.7152, 0.0722], [-0.11457, -0.38543, 0.5], [0.5, -0.45415, -0.04585]]
Y, U, V = np.moveaxis(PHOTO @ np.transpose(BT709) + [0, 128, 128], 2, 0)
POINTS = [[20.5, 21], [30, 24.25]]
TRACK = "OpticalFlow@Levels=1:Window=7 before=scene.png after=scene.png dst=out.csv"


def shared(plane, rows):
    return plane.reshape(-1, rows, plane.shape[1] // 2, 2).mean(axis=(1, 3))


def alternating(first, second):
    return np.dstack([first, second]).reshape(len(first), -1)


PLANES = {
    "RGBA": [np.dstack([PHOTO, np.full(Y.shape, 255)])],
    "GREY": [Y],
    "YUYV": [alternating(Y, alternating(shared(U, 1), shared(V, 1)))],
    "NV21": [Y, alternating(shared(V, 2), shared(U, 2))],
    "IYUV": [Y, shared(U, 2), shared(V, 2)],
    "YUV444": [Y, U, V],
}


@pytest.fixture
def folder(programs):
    Image.fromarray(PHOTO).save(programs.folder / "photo.png")
    blocks = np.random.default_rng(3).integers(0, 256, (12, 16), dtype=np.uint8)
    Image.fromarray(np.kron(blocks, np.ones((4, 4), np.uint8))).save(programs.folder / "scene.png")
    return programs.folder


def run(programs, arguments):
    outcome = programs.assay("run", *arguments.split())
    assert outcome.status == 0, outcome.err
    return outcome


def plane_files(tensor, count, suffix):
    return " ".join(f"{tensor}{i or ''}=plane{i}.{suffix}" for i in range(count))


def picture(path):
    return np.asarray(Image.open(path))


def rows(path):
    return list(csv.reader(path.read_text().splitlines()))


@pytest.mark.parametrize("name", PLANES)
def test_each_plane_is_a_picture_that_reads_back(programs, folder, name):
    count = len(PLANES[name])
    run(programs, f"ColorConvert@To={name} src=photo.png {plane_files('dst', count, 'png')}")
    for i, expected in enumerate(PLANES[name]):
        assert np.allclose(picture(folder / f"plane{i}.png"), expected, rtol=0, atol=0.51)
    back = f"ColorConvert@From={name}:To=RGB"
    run(programs, f"{back} {plane_files('src', count, 'png')} dst=from_planes.png")
    run(programs, f"{back} src=photo.png dst=from_photo.ppm")
    assert picture(folder / "from_planes.png").shape == PHOTO.shape
    assert np.array_equal(picture(folder / "from_planes.png"), picture(folder / "from_photo.ppm"))


def test_an_array_has_a_dimension_for_the_samples_of_a_pixel(programs, folder):
    np.save(folder / "photo.npy", PHOTO)
    run(programs, f"ColorConvert@To=NV21 src=photo.npy {plane_files('dst', 2, 'npy')}")
    pairs = np.load(folder / "plane1.npy")
    assert np.allclose(pairs, PLANES["NV21"][1].reshape(6, 13, 2), rtol=0, atol=0.51)
    run(programs, f"ColorConvert@From=NV21:To=IYUV {plane_files('src', 2, 'npy')} dst2=v.npy")
    assert np.array_equal(np.load(folder / "v.npy"), pairs[..., 0])


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGBA"])
def test_a_picture_of_any_kind_gives_rgb(programs, folder, mode):
    image = Image.fromarray(PHOTO).convert(mode)
    image.save(folder / "in.png")
    run(programs, "ColorConvert@To=RGBA src=in.png dst=out.png")
    assert np.array_equal(picture(folder / "out.png")[..., :3], image.convert("RGB"))


def test_a_folder_of_pictures_serves_every_format(programs, folder):
    case = "--case=ColorConvert@From=RGB,UYVY,NV12,IYUV:To=RGBA"
    outcome = programs.validation(case, "--filter=^CL/.*photo", folder)
    assert [test["params"]["Shape"] for test in outcome.with_status("passed").values()] == [
        "26x12"
    ] * 4


def test_a_matrix_comes_from_a_table(programs, folder):
    np.savetxt(folder / "mirror.txt", [[-1, 0, 25], [0, 1, 0]], header="flips left to right")
    run(programs, "WarpAffine@Shape=26x12x3 src=photo.png matrix=mirror.txt dst=out.png")
    assert np.array_equal(picture(folder / "out.png"), PHOTO[:, ::-1])


TABLES = {
    "bare": b"20.5,21\n30,24.25",
    "by name": b"strength,Y,label,X\n9,21,a,20.5\n8,24.25,,30\n",
    "excel": b"\xef\xbb\xbfx,y,\r\n20.5,21,\r\n30,24.25,\r\n,,\r\n",
    "decimal commas": b"x;y\r\n20,5;21\r\n30;24,25\r\n",
    "sep line": b"sep=|\nx|y\n20.5|21\n30|24.25\n",
    "unicode text": "x\ty\tnaïve\r\n20.5\t21\té\r\n30\t24.25\t€\r\n".encode("utf-16"),
    "quoted": b'"name","x","y"\n"a, ""b""\nc","20,5","21"\n5" nail,"30","24,25"\n',
    "old mac": b"x, y\r\r20.5, 21\r30, 24.25\r",
    "numpy": b"# y x\n2.1e+01 2.05e+01\n2.425e+01 3.0e+01\n",
    "aligned": b"# two points to follow\n  20.5   21\n  30     24.25\n",
    "pandas": b",0,1\n0,20.5,21.0\n1,30.0,24.25\n",
    "r": b'"x" "y"\n"1" 20.5 21\n"2" 30 24.25\n',
}


@pytest.mark.parametrize("name", TABLES)
def test_points_are_read_as_people_save_them(programs, folder, name):
    (folder / "points.csv").write_bytes(TABLES[name])
    outcome = run(programs, f"{TRACK} points=points.csv")
    assert rows(folder / "out.csv") == [["x", "y"], ["20.5", "21"], ["30", "24.25"]]
    assert ("are taken as x y" in outcome.err) == (name == "pandas")


def test_points_serve_a_validation_and_may_be_an_array(programs, folder):
    np.save(folder / "points.npy", np.reshape(POINTS, (2, 1, 2)))
    np.savetxt(folder / "points.csv", POINTS, delimiter=",")
    for name in ("points.npy", "points.csv"):
        flags = ("--case=OpticalFlow", "--input=before=scene.png", f"--input=points={name}")
        listed = programs.run("assay-benchmark", *flags, "--list-tests")
        assert "Shape=64x48" in listed.out and "Points=2" in listed.out, listed.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n", "points.csv has no rows"),
        ("1,oops\n3,4\n", "points.csv:1: 'oops' in column 2 is not a number"),
        ("x,y\n#N/A,1\n3,4\n", "points.csv:2: '#N/A' in column 1 is not a number"),
        ("x,y\n3,4\n#DIV/0!,1\n", "points.csv:3: '#DIV/0!' in column 1"),
        ("x,y\n1,2\n\n3\n", "points.csv:4: column 2 is empty"),
        ("x,y\n1,5,2\n", "points.csv:2: this row has 3 cells, and the table has 2 columns"),
        ('x,y\n"1,234",2\n', "'1,234' in column 1 is not a number"),
        ("x,z\n1,2\n", "needs the columns x y, and has 'x', 'z'"),
        ("1,2,3\n", "needs the columns x y, and has 3 with no headings"),
        ("x,y,X\n1,2,3\n", "more than one column named x"),
        ("x,y\n1,\0\n", "points.csv is not text"),
    ],
)
def test_a_bad_table_is_explained(programs, folder, text, message):
    programs.write("points.csv", text)
    outcome = programs.assay("run", *TRACK.split(), "points=points.csv")
    assert outcome.status == 2 and message in outcome.err
    assert not (folder / "out.csv").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("From=NV12:To=RGB src=scene.png dst=out.png", "needs the input src1=FILE"),
        ("From=NV12:To=RGB src=scene.png src1=photo.png dst=out.png", "this case's src1 is 64x24"),
        ("To=GREY src=photo.png src1=photo.png dst=out.png", "this case has no src1"),
        ("To=RGBA src=photo.png dst=out.ppm", "out.ppm cannot hold 26x12x4 of U8"),
    ],
)
def test_planes_that_do_not_fit_are_explained(programs, folder, arguments, message):
    outcome = programs.assay("run", *f"ColorConvert@{arguments}".split())
    assert outcome.status == 2 and message in outcome.err
    assert not list(folder.glob("out*"))


def test_a_list_is_cut_to_its_count_and_says_when_it_is_full(programs, folder):
    # With no weights, the score of every window is the bias.
    np.savetxt(folder / "weights.csv", [0] * 36 + [1.1])
    case = "HOGDetector@WindowBlocks=1x1:WindowStep=3x4"
    files = "src=scene.png weights=weights.csv windows=out.csv count=count.csv"
    assert not run(programs, f"{case} {files}").err
    assert rows(folder / "count.csv") == [["count"], ["6"]]
    assert rows(folder / "out.csv") == [["x", "y", "model", "score"]] + [
        [x, y, "0", "1.1"] for y in ("0", "32") for x in ("0", "24", "48")
    ]
    assert "room for only 4 of the 6" in run(programs, f"{case}:Capacity=4 {files}").err
    assert len(rows(folder / "out.csv")) == 1 + 4
    run(programs, f"{case}:Threshold=2 {files}")
    assert rows(folder / "out.csv") == [["x", "y", "model", "score"]]


def test_a_table_of_any_tensor_reads_back_exactly(programs, folder):
    array = RANDOM.standard_normal((2, 3, 5)).astype(np.float32)
    np.save(folder / "in.npy", array)
    run(programs, "Copy src=in.npy dst=between.csv")
    run(programs, "Copy@Shape=5x3x2 src=between.csv dst=out.npy")
    assert np.array_equal(np.load(folder / "out.npy"), array)
