"""What a kernel declares about itself is honoured, and no more than that."""

from broken import FOLDER, assert_all_pass, causes, in_small_suites, manifest, plugged

MULTIPLES = "DataType == F32 and Batches == 1 and M % 16 == 0 and N % 16 == 0 and K % 16 == 0"


def test_kernel_for_multiples_of_16_gets_edge_cases(programs):
    keys = {"requires": MULTIPLES, "tile": "[16, 16, 16]"}
    outcome = programs.validation(*manifest(programs, "gemm", "CPU", **keys))
    assert_all_pass(outcome)
    edges = [test["params"] for test in outcome.tests.values() if test["suite"] == "Edges"]
    for axis in "MNK":
        sizes = {int(params[axis]) for params in edges}
        assert sizes >= {16, 32, 48, 256}
        assert all(size % 16 == 0 for size in sizes)
    wrong = manifest(programs, "gemm", "CPU", "WIDE_PATH", **keys)
    assert programs.validation(*wrong, "--stop-on-error").status == 1


def test_declared_overread_is_allowed(programs):
    assert_all_pass(programs.validation(*manifest(programs, "gemm", "CPU", "OVERREAD", overread=4)))


def test_overread_beyond_the_declared_is_caught(programs):
    kernel = manifest(programs, "floor", "NEON", "OVERREAD", source="neon.c", overread=8)
    assert causes(programs.validation(*kernel)) == ["reads 12 bytes past the end of src"]


def test_declared_overread_may_not_change_the_result(programs):
    kernel = manifest(programs, "gemm", "CPU", "NAN_TIMES_ZERO", overread=4)
    outcome = programs.validation(*in_small_suites(kernel))
    assert causes(outcome) == ["reads 4 bytes past the end of b"]
    assert "the result depends on what lies there" in outcome.out


def test_declared_alignment_is_given(programs):
    def run(align):
        kernel = manifest(programs, "gemm", "CPU", "ALIGNMENT", align=align)
        return programs.validation("--jobs=1", *in_small_suites(kernel))

    assert_all_pass(run(16))
    assert causes(run(8)) == ["assumes the offset or the alignment of b"]


def test_dense_kernel_gets_no_gaps(programs):
    assert_all_pass(programs.validation(*plugged(programs, "flat", "CPU")))
    assert programs.validation(*plugged(programs, "flat", "CPU", "STRIDE")).status == 1


def test_stride_that_is_not_passed_is_dense(programs):
    args = "[M, N, K, Alpha, Beta, a, 0, b, b.stride, c, c.stride, dst, dst.stride]"
    assert_all_pass(programs.validation(*manifest(programs, "gemm", "CPU", "STRIDE", args=args)))


def test_shader_may_bound_itself_by_its_buffers_length(programs):
    kernel = programs.write(
        "length.yaml",
        f"operator: Floor\nvariant: length\nbackend: GLES\nsource: {FOLDER / 'length.comp'}\n"
        "buffers: {0: src, 1: dst}\nglobal: [src.count]\nrequires: DataType == F32\n",
    )
    assert_all_pass(programs.validation(f"--kernel={kernel}", "--filter=/length/"))
