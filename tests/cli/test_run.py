"""assay run, --input, and the files that they read and write. NumPy is the outside check."""

import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.sanitized
RANDOM = np.random.default_rng(1)
PHOTO = RANDOM.integers(0, 256, (13, 27, 3), dtype=np.uint8)
GREY = np.rint(PHOTO @ [0.2126, 0.7152, 0.0722]).astype(np.uint8)


def apply(programs, case, *flags, **inputs):
    for name, array in inputs.items():
        np.save(programs.folder / f"{name}.npy", array)
    outcome = programs.assay("run", case, *(f"{name}={name}.npy" for name in inputs), *flags)
    assert outcome.status == 0, outcome.err
    return np.load(programs.folder / "out.npy")


def copied(programs, name):
    return apply(programs, "Copy", f"src={name}", "dst=out.npy")


@pytest.mark.parametrize("backend", ["CPU", "CL", "GLES", "Vulkan"])
def test_sobel_agrees_with_numpy(programs, backend):
    padded = np.pad(GREY.astype(int), 2, mode="edge")
    mask = np.outer([1, 4, 6, 4, 1], [-1, -2, 0, 2, 1])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (5, 5))
    dx = apply(programs, "Sobel@Size=5", f"--backend={backend}", "dx=out.npy", src=GREY)
    assert dx.dtype == np.int16
    assert np.array_equal(dx, (windows * mask).sum(axis=(2, 3)))


def test_gemm_and_softmax_agree_with_numpy(programs):
    a, b, c = (RANDOM.random(shape, np.float32) for shape in [(3, 5), (5, 4), (3, 4)])
    product = apply(programs, "GEMM@M=3:N=4:K=5:Alpha=2:Beta=-1", "dst=out.npy", a=a, b=b, c=c)
    assert np.allclose(product, 2 * a @ b - c, atol=1e-5)
    x = RANDOM.random((2, 3, 4, 5))
    shares = apply(programs, "SoftmaxLayer@Axis=2", "dst=out.npy", src=x)
    assert np.allclose(shares, np.exp(x) / np.exp(x).sum(axis=1, keepdims=True))


@pytest.mark.parametrize("dtype", ["u1", "<i2", ">u2", ">i4", "<u4", "<f2", ">f4", "<f8", "<i8"])
@pytest.mark.parametrize(("order", "version"), [("C", (1, 0)), ("F", (2, 0)), ("F", (3, 0))])
def test_npy_of_any_version_and_order(programs, dtype, order, version):
    array = np.arange(24).reshape(2, 3, 4).astype(dtype, order=order)
    with open(programs.folder / "é x.npy", "wb") as file:
        np.lib.format.write_array(file, array, version)
    assert np.array_equal(copied(programs, "é x.npy"), array)


def test_images_of_each_kind(programs):
    wide = GREY.astype(np.uint16) * 251
    paletted = Image.fromarray(GREY).convert("P")
    with_alpha = Image.fromarray(PHOTO).convert("RGBA")
    for name, image, expected in [
        ("grey.png", Image.fromarray(GREY), GREY),
        ("colour.png", Image.fromarray(PHOTO), GREY),
        ("alpha.png", with_alpha, GREY),
        ("paletted.png", paletted, GREY),
        ("wide.png", Image.fromarray(wide), wide),
        ("grey.pgm", Image.fromarray(GREY), GREY),
        ("colour.ppm", Image.fromarray(PHOTO), GREY),
    ]:
        image.save(programs.folder / name)
        assert np.array_equal(copied(programs, name), expected), name
    programs.write("plain.pgm", "P2\n# a comment\n2 1\n15\n15 0\n")
    assert copied(programs, "plain.pgm").tolist() == [[255, 0]]


def interlaced_png(samples):
    """Of grey, since Pillow writes none. Each of Adam7's passes has an origin and two steps."""
    passes = ["0088", "4088", "0448", "2044", "0224", "1022", "0112"]
    stored = samples.astype(samples.dtype.newbyteorder(">"))
    rows = [r for x, y, dx, dy in (map(int, p) for p in passes) for r in stored[y::dy, x::dx]]
    chunks = [
        b"IHDR" + struct.pack(">II5B", *samples.shape[::-1], 8 * samples.itemsize, 0, 0, 0, 1),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows)),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def test_interlaced_and_packed_pngs(programs):
    path = programs.folder / "à b.png"
    for samples in (GREY, GREY.astype(np.uint16) * 251):
        path.write_bytes(interlaced_png(samples))
        assert np.array_equal(Image.open(path), samples)
        assert np.array_equal(copied(programs, path.name), samples)
    few = Image.fromarray(PHOTO).quantize(4)
    few.save(path, bits=2, transparency=0)
    expected = np.rint(np.array(few.convert("RGB")) @ [0.2126, 0.7152, 0.0722])
    assert np.array_equal(copied(programs, path.name), expected)
    Image.fromarray(GREY > 99).save(path)
    assert np.array_equal(copied(programs, path.name), 255 * (GREY > 99))


@pytest.mark.parametrize("name", ["out.png", "out.ppm"])
def test_three_planes_stay_colour(programs, name):
    Image.fromarray(PHOTO).save(programs.folder / "in.png")
    assert programs.assay("run", "Transpose@Shape=27x13x3", "src=in.png", f"dst={name}").status == 0
    assert np.array_equal(Image.open(programs.folder / name), PHOTO.transpose(1, 0, 2))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("Sobel src=in.png dx=out.png", "out.png cannot hold 27x13 of S16"),
        ("Sobel src=in.png", "name a file for an output"),
        ("Sobel scr=in.png dx=out.npy", "did you mean src?"),
        ("Sobel@Shape=9x9 src=in.png dx=out.npy", "in.png is 27x13"),
        ("Sobel src=half.npy dx=out.npy", "holds 0.5, which U8 cannot hold"),
        ("Sobel src=cut.png dx=out.npy", "cut.png: the file is cut short"),
        ("Sobel src=cut.npy dx=out.npy", "cut.npy is cut short"),
        ("Sobel src=pickle.npy dx=out.npy", "holds the NumPy type 'O'"),
        ("Sobel src=text.png dx=out.npy", "not a .npy, PNG, JPEG, PGM or PPM file, nor a table"),
        ("GEMM@M=1:N=1:K=1 a=half.npy dst=out.npy", "needs the input b="),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(programs, arguments, message):
    folder = programs.folder
    Image.fromarray(GREY).save(folder / "in.png")
    np.save(folder / "half.npy", [[0.5]])
    np.save(folder / "pickle.npy", [None])
    (folder / "cut.png").write_bytes((folder / "in.png").read_bytes()[:99])
    (folder / "cut.npy").write_bytes((folder / "half.npy").read_bytes()[:-1])
    programs.write("text.png", "hello")
    outcome = programs.assay("run", *arguments.split())
    assert outcome.status == 2 and message in outcome.err
    assert not list(folder.glob("out*"))


def test_an_input_file_gives_the_case_its_shape_and_its_data(programs):
    Image.fromarray(PHOTO).save(programs.folder / "photo.png")
    outcome = programs.validation("--case=Sobel@Shape=1920x1080", "--input=src=photo.png")
    assert outcome.status == 0 and "Shape follows the file" in outcome.err
    assert {test["params"]["Shape"] for test in outcome.tests.values()} == {"27x13"}
    # This kernel is wrong for one value alone, which only the file holds.
    programs.write(
        "k.c",
        "void copy(int n, const int *s, int *d)"
        "{ while (n--) d[n] = s[n] == 123456789 ? 0 : s[n]; }",
    )
    programs.write(
        "k.yaml",
        "{operator: Copy, variant: k, backend: CPU, source: k.c, entry: copy,"
        " args: [src.count, src, dst]}",
    )
    np.save(programs.folder / "rare.npy", np.array([1, 123456789], np.int32))
    flags = ("--kernel=k.yaml", "--filter=/k/", "--case=Copy@Shape=2:DataType=S32")
    assert programs.validation(*flags).status == 0
    assert (
        "--input=src=rare.npy"
        in programs.validation(*flags, "--input=src=rare.npy").only()["rerun"]
    )


def test_each_image_of_a_folder_gets_its_own_cases(programs):
    (programs.folder / "images").mkdir()
    for name in ("a.png", "b.pgm"):
        Image.fromarray(GREY).save(programs.folder / "images" / name)
    outcome = programs.validation("--case=Sobel", "--filter=^CL/", "images")
    assert [test["suite"] for test in outcome.with_status("passed").values()] == [
        "Custom-a.png",
        "Custom-b.pgm",
    ]


def test_operators_and_devices_are_described(programs):
    sobel = json.loads(programs.assay("operators", "sobel", "--json").out)
    assert [tensor["name"] for tensor in sobel["tensors"]] == ["src", "dx", "dy"]
    assert sobel["params"][1]["choices"] == ["3", "5", "7"]
    assert sobel["kernels"]["NEON"] == ["default"]
    assert "GEMM" in programs.assay("operators").out
    assert set(json.loads(programs.assay("devices", "--json").out)["devices"]) == {
        "CL",
        "GLES",
        "Vulkan",
    }
